//! Recognising credentials, since a persona is published and a source often is not.

use crate::system::net;

const PREFIXES: &str =
    "sk- sk_ rk_ ghp_ gho_ ghs_ github_pat_ glpat- xoxb- xoxp- xapp- hf_ npm_ AKIA ASIA AIza eyJ";
const LABELS: [&str; 7] = ["password", "passwd", "passphrase", "secret", "token", "key", "sig"];

/// Whether the text holds something shaped like a credential, or a reference to one.
pub(super) fn holds_secret(text: &str) -> bool {
    let words: Vec<&str> = text.split_whitespace().collect();
    text.contains("${env:")
        || text.contains("PRIVATE KEY")
        || text.split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c)).any(is_token)
        || words.iter().any(|word| is_assignment(word) || has_login(word))
        || words.windows(2).any(|pair| is_labelled(pair[0], pair[1]))
        || words.windows(3).any(|run| run[1] == "is" && is_label(run[0]) && is_opaque(run[2]))
}

/// Like [`holds_secret`], for a long text that may well speak of passwords: only a token of a known
/// service, or a private key, counts.
pub(super) fn holds_key(text: &str) -> bool {
    text.contains("PRIVATE KEY-----")
        || text.split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c)).any(has_prefix)
}

/// An http(s) URL that is safe to publish: one with no login, and no credential in its query.
pub(super) fn public_url(text: &str) -> Option<String> {
    let url = net::web_url(text).filter(|_| text.len() <= 2048 && !text.contains("${"))?;
    let is_signed = url.query_pairs().any(|(name, value)| {
        let name = name.to_lowercase();
        is_label(&name)
            || ["auth", "signature", "credential"].iter().any(|part| name.contains(part))
            || has_prefix(&value)
    });
    (url.username().is_empty() && url.password().is_none() && !is_signed).then(|| url.into())
}

fn is_token(word: &str) -> bool {
    has_prefix(word) || word.split(['-', '_']).any(|run| run.len() >= 28 && is_opaque(run))
}

fn has_prefix(word: &str) -> bool {
    word.len() >= 16
        && word.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
        && PREFIXES.split(' ').any(|prefix| word.starts_with(prefix))
}

fn is_opaque(word: &str) -> bool {
    word.len() >= 6
        && word.contains(|c: char| c.is_ascii_digit())
        && word.contains(char::is_alphabetic)
}

fn is_label(word: &str) -> bool {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
    LABELS.iter().any(|label| word.ends_with(label))
}

fn is_assignment(word: &str) -> bool {
    let parts: Vec<&str> = word.split('=').collect();
    parts.windows(2).any(|pair| is_label(pair[0]) && pair[1].len() >= 4)
}

fn is_labelled(label: &str, value: &str) -> bool {
    let lower = label.to_lowercase();
    let is_password = lower.contains("passw");
    if label.ends_with(':') && is_label(label) {
        is_password || is_opaque(value)
    } else {
        (is_password || lower == "bearer") && is_opaque(value)
    }
}

fn has_login(word: &str) -> bool {
    let authority = word.split_once("://").and_then(|(_, rest)| rest.split('/').next());
    authority.is_some_and(|authority| authority.contains('@'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_told_from_prose() {
        for text in [
            "call it with sk-test-000000000000",
            "API_KEY=abcd",
            "the password is tide42x",
            "Password: swordfish",
            "Authorization: Bearer abc123def",
            "postgres://app:pw@db/main",
            "${env:MODEL}",
        ] {
            assert!(holds_secret(text), "{text}");
        }
        for text in [
            "accounts/fireworks/models/llama-v3p1-405b-instruct",
            "The key is patience. Never share a password with anyone.",
            "sk-learn-pipelines",
            "reset_password",
        ] {
            assert!(!holds_secret(text), "{text}");
        }
    }

    #[test]
    fn signed_urls_are_not_public() {
        assert!(public_url("https://a.example/f.png?seed=7").is_some());
        assert!(public_url("https://a.example/f.png?X-Amz-Signature=7").is_none());
        assert!(public_url("https://me:pw@a.example/f.png").is_none());
        assert!(public_url("javascript:alert(1)").is_none());
    }
}
