//! `sameluck completions`.

use std::process::Command;

const SAMELUCK: &str = env!("CARGO_BIN_EXE_sameluck");

#[test]
fn bash_completes_commands_and_flags() {
    for (words, expected) in [("ver", "verify\n"), ("verify --str", "--strict\n")] {
        let script = format!(
            r#"source <("$0" completions bash)
            COMP_WORDS=(sameluck {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _sameluck sameluck "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD - 1]}}"
            echo "${{COMPREPLY[@]}}""#
        );
        let output = Command::new("bash").args(["-c", &script, SAMELUCK]).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), expected, "{output:?}");
    }
}

#[test]
fn other_shells_get_the_flags_too() {
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        let output = Command::new(SAMELUCK).args(["completions", shell]).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("record-golden"), "{shell}");
    }
}
