//! Starts and ends Node, for the builder and for the sandbox's workers.

use std::env;
use std::process::{Child, Command};

/// What finding and starting Node can need, with a version manager too. All else stays behind,
/// since a server's environment holds its passwords.
#[rustfmt::skip]
const PASSED_VARIABLES: &[&str] = &[
    "APPDATA", "ASDF_", "FNM_", "HOME", "LD_LIBRARY_PATH", "LOCALAPPDATA", "MISE_", "NODENV_", "NVM_",
    "PATH", "SYSTEMROOT", "TEMP", "TMPDIR", "USERPROFILE", "VOLTA_", "XDG_",
];

#[cfg(windows)]
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

/// `node`, in a process group of its own and with little of our environment.
pub fn command() -> Command {
    let is_passed = |name: &str| {
        PASSED_VARIABLES.iter().any(|&it| name == it || (it.ends_with('_') && name.starts_with(it)))
    };
    let passed =
        env::vars_os().filter(|(name, _)| is_passed(&name.to_string_lossy().to_uppercase()));
    let mut command = Command::new("node");
    command.env_clear().envs(passed).env("TZ", "UTC");
    // Ctrl-C is for the parent, which may want its workers to finish.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NEW_PROCESS_GROUP);
    command
}

/// Kills what [`command`] started. The child must not have been waited for.
pub fn kill(child: &mut Child) {
    // A version manager's `node` may be only the parent of the real one.
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(
        rustix::process::Pid::from_child(child),
        rustix::process::Signal::KILL,
    );
    let _ = child.kill();
}
