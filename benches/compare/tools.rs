//! The other programs that the benchmark runs.

use std::process::Command;

use anyhow::{Result, ensure};

const INSTALL_TOOLS: &str = "run .ci/install-tools, and put target/tools/bin first on the PATH";

pub struct Tool {
    program: &'static str,
    version_argument: &'static str,
    /// Its version has this text. Debian's `yq`, for one, is a different program.
    sign: &'static str,
    install: &'static str,
}

pub const JAQ: Tool = Tool {
    program: "jaq",
    version_argument: "--version",
    sign: "jaq 3.",
    install: "run `cargo install --locked jaq`, and put its folder on the PATH",
};
pub const YQ: Tool = Tool {
    program: "yq",
    version_argument: "--version",
    sign: "mikefarah",
    install: INSTALL_TOOLS,
};
pub const KUSTOMIZE: Tool =
    Tool { program: "kustomize", version_argument: "version", sign: "5.", install: INSTALL_TOOLS };
pub const KPT: Tool = Tool {
    program: "kpt",
    version_argument: "version",
    sign: "1.",
    install: "put a release from https://github.com/kptdev/kpt on the PATH",
};
pub const TIME: Tool = Tool {
    program: "/usr/bin/time",
    version_argument: "--version",
    sign: "GNU",
    install: "install GNU time, which is Debian's package `time`",
};

impl Tool {
    pub fn require(&self) -> Result<()> {
        let version = Command::new(self.program).arg(self.version_argument).output();
        ensure!(
            version.is_ok_and(|it| String::from_utf8_lossy(&it.stdout).contains(self.sign)),
            "{} is missing, or is not the version that the benchmark needs: {}",
            self.program,
            self.install
        );
        Ok(())
    }
}
