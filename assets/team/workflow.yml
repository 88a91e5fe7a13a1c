# Checks the team in each pull request. On the default branch it signs what was merged, and publishes the site.
#
# 1. Replace OWNER/REPO@COMMIT, in both places, with the repository and commit of the openagent action.
# 2. In the repository's settings, under Pages, choose GitHub Actions as the source.
# 3. To sign here, store the team's keys as the secret OPENAGENT_KEYS. Without it, the owner runs `openagent sync`.
name: Team
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/REPO@COMMIT
        with:
          team: check

  publish:
    if: github.event_name == 'push' && github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    concurrency: team-site
    permissions:
      contents: write
      pages: write
      id-token: write
    environment: github-pages
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/REPO@COMMIT
        with:
          team: sync
        env:
          OPENAGENT_KEYS: ${{ secrets.OPENAGENT_KEYS }}
      - name: Commit what was signed
        run: |
          git add --all
          git diff --cached --quiet && exit 0
          git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' commit -m 'Sync the team'
          git push
      - uses: actions/upload-pages-artifact@v5
        with:
          path: SITE
          # The organisation's document may be in .well-known.
          include-hidden-files: true
      - uses: actions/deploy-pages@v5
