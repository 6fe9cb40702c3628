//! Writes a file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};

/// Writes beside the file and then renames.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

/// The folder that a file is in.
pub fn folder_of(path: &Path) -> &Path {
    let folder = path.parent().filter(|folder| *folder != Path::new(""));
    folder.unwrap_or(Path::new("."))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Renaming would put a file in the place of a link, a pipe or a device.
    if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
        return fs::write(path, bytes);
    }
    // A temporary file would be private to its owner; this one is made as any other is.
    let create = |draft: &Path| File::create_new(draft);
    let mut draft = tempfile::Builder::new().make_in(folder_of(path), create)?;
    draft.write_all(bytes)?;
    draft.persist(path)?;
    Ok(())
}
