//! Gives a new file the owner, mode, ACL and extended attributes of the one that it replaces.

use std::fs::{self, Metadata};
use std::path::Path;

use anyhow::Result;
use tempfile::NamedTempFile;

/// Fills `new` by `write`, and makes it like `old` in all else.
pub fn imitate(
    old: &Path,
    new: &NamedTempFile,
    write: impl FnOnce() -> std::io::Result<()>,
) -> Result<()> {
    let metadata = fs::metadata(old)?;
    if cfg!(not(target_os = "linux")) {
        // There the system's own copy brings the attributes along.
        fs::copy(old, new.path())?;
        new.as_file().set_len(0)?;
    }
    write()?;
    copy_owner(&metadata, new)?;
    #[cfg(target_os = "linux")]
    copy_extended(old, new.as_file())?;
    // This comes last, because a write and a change of owner clear the set-id bits.
    Ok(new.as_file().set_permissions(metadata.permissions())?)
}

#[cfg(unix)]
fn copy_owner(old: &Metadata, new: &NamedTempFile) -> Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    const STICKY: u32 = 0o1000;

    if fchown(new, Some(old.uid()), Some(old.gid())).is_ok() {
        return Ok(());
    }
    // Only root may give a file away. For anyone else it becomes their own, as in an editor.
    fchown(new, None, Some(old.gid())).ok();
    let user = new.as_file().metadata()?.uid();
    let directory = fs::metadata(new.path().with_file_name("."))?;
    anyhow::ensure!(
        directory.mode() & STICKY == 0 || [0, old.uid(), directory.uid()].contains(&user),
        "it is another user's, and its directory is sticky"
    );
    Ok(())
}

#[cfg(not(unix))]
fn copy_owner(_: &Metadata, _: &NamedTempFile) -> Result<()> {
    Ok(())
}

#[cfg(target_os = "linux")]
fn copy_extended(old: &Path, new: &fs::File) -> Result<()> {
    use anyhow::Context;
    use xattr::FileExt;

    const ACL: &str = "system.posix_acl_access";
    /// These vouch for the old contents, and the kernel drops or renews them on any write.
    const SEALS: [&str; 3] = ["security.capability", "security.evm", "security.ima"];

    let mut names: Vec<_> = match xattr::list(old) {
        Err(error) if error.kind() == std::io::ErrorKind::Unsupported => return Ok(()),
        listed => listed?.filter(|name| !SEALS.iter().any(|seal| name == seal)).collect(),
    };
    // A new file takes the default ACL of its directory.
    if let Ok(Some(_)) = new.get_xattr(ACL) {
        new.remove_xattr(ACL)?;
    }
    // The ACL may take away the right to write the others.
    names.sort_by_key(|name| name == ACL);
    names.iter().try_for_each(|name| {
        let copy = || match xattr::get(old, name)? {
            // A security label may be right already, and not ours to set.
            Some(value) if new.get_xattr(name)?.as_ref() != Some(&value) => {
                new.set_xattr(name, &value)
            }
            _ => Ok(()),
        };
        copy().with_context(|| format!("its attribute {} cannot be kept", name.display()))
    })
}
