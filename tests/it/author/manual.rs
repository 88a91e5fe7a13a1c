use crate::support::Sandbox;

#[test]
fn completions_know_the_commands_in_every_shell() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        sandbox.run(&format!("completions {shell}")).exits(0).says("doctor").says("require-signed");
    }
    let script = sandbox.run("completions bash").stdout;
    assert_eq!(sandbox.run("completions bash --json").json()["script"], script);
    sandbox.run("completions cmd").exits(2).says("bash");
}

#[test]
#[ignore = "needs bash"]
fn bash_completes_a_flag() {
    let sandbox = Sandbox::new();
    sandbox.write("script", sandbox.run("completions bash").stdout);
    let ask = ". ./script; COMP_WORDS=(openagent speak --pro); COMP_CWORD=2; \
               _openagent openagent --pro speak; echo $COMPREPLY";
    assert_eq!(sandbox.tool(&format!("bash -c '{ask}'")).exits(0).stdout, "--provider\n");
}

#[test]
fn every_command_has_a_page_with_examples() {
    let sandbox = Sandbox::new();
    sandbox.run("man --out-dir man1").exits(0);
    for page in sandbox.list("man1") {
        assert!(sandbox.read(&format!("man1/{page}")).contains(".SH EXAMPLES"), "{page}");
    }
    assert_eq!(sandbox.run("man").stdout, sandbox.read("man1/openagent.1"));
    assert_eq!(sandbox.run("man org attest").stdout, sandbox.read("man1/openagent-org-attest.1"));
    sandbox.run("man org nothing").exits(2).says("org has no command 'nothing'");
}
