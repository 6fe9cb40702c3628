//! The results folder. Every file is written in a hidden draft folder inside it, and they are
//! moved into place only when all are whole.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::{RESULTS, SUMMARY};
use crate::plan::Log;

const DRAFT_PREFIX: &str = ".headstart-draft-";
const LOCK: &str = "lock";

pub struct Folder(PathBuf);

pub struct Draft<'a> {
    folder: &'a Path,
    log: &'a Log,
    names: Vec<&'static str>,
    /// Held while this run lives, which tells its draft from one that a killed run left.
    _lock: File,
    draft: TempDir,
}

impl Folder {
    /// Fails now, rather than after the study, if the results could not be put at `path`.
    pub fn check(path: &Path, inputs: &[&Path]) -> Result<Self> {
        let inputs: Vec<_> = inputs
            .iter()
            .filter_map(|input| input.canonicalize().ok())
            .collect();
        for result in RESULTS.map(|name| path.join(name)) {
            ensure!(
                !result.is_dir(),
                "{} is a folder, where a result must go",
                result.display()
            );
            let is_input = result
                .canonicalize()
                .is_ok_and(|result| inputs.contains(&result));
            ensure!(
                !is_input,
                "{} is an input, and the results would replace it; choose another --out",
                result.display()
            );
        }
        let nearest = path
            .ancestors()
            .find(|folder| folder.exists())
            .unwrap_or(Path::new("."));
        tempfile::tempfile_in(nearest).with_context(|| cannot_write(path))?;
        Ok(Self(path.to_owned()))
    }

    pub fn draft<'a>(&'a self, log: &'a Log) -> Result<Draft<'a>> {
        let start = || {
            survive_file_size_limit()?;
            fs::create_dir_all(&self.0)?;
            self.remove_dead_drafts()?;
            let draft = tempfile::Builder::new()
                .prefix(DRAFT_PREFIX)
                .tempdir_in(&self.0)?;
            let lock = File::create(draft.path().join(LOCK))?;
            // Where files cannot be locked, no other run can take the lock either.
            let _ = lock.try_lock();
            io::Result::Ok(Draft {
                folder: &self.0,
                log,
                names: Vec::new(),
                _lock: lock,
                draft,
            })
        };
        start().with_context(|| cannot_write(&self.0))
    }

    fn remove_dead_drafts(&self) -> io::Result<()> {
        for entry in fs::read_dir(&self.0)?.flatten() {
            let is_draft = entry
                .file_name()
                .to_string_lossy()
                .starts_with(DRAFT_PREFIX);
            if is_draft
                && File::open(entry.path().join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok())
            {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        Ok(())
    }
}

impl Draft<'_> {
    pub fn add(
        &mut self,
        name: &'static str,
        write: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
    ) -> Result<()> {
        debug_assert!(RESULTS.contains(&name));
        self.log.stage(&format!("Writing {name}"));
        let written = File::create(self.draft.path().join(name))
            .map_err(anyhow::Error::from)
            .and_then(|file| {
                let mut file = BufWriter::with_capacity(1 << 16, file);
                write(&mut file)?;
                // A full disk may not show until the data reaches it.
                Ok(file
                    .into_inner()
                    .map_err(io::IntoInnerError::into_error)?
                    .sync_data()?)
            });
        self.names.push(name);
        written.with_context(|| cannot_write(&self.folder.join(name)))
    }

    pub fn names(&self) -> &[&'static str] {
        &self.names
    }

    /// Replaces the earlier results, and removes those of them that this study does not have.
    /// If a step fails, the steps before it are undone.
    pub fn publish(self) -> Result<()> {
        let earlier = earlier_results(self.folder);
        let is_changed =
            |name: &&str| self.names.contains(name) || earlier.iter().any(|other| other == name);
        let changed: Vec<_> = RESULTS.into_iter().filter(is_changed).collect();
        let kept = |name: &str| self.draft.path().join(format!("earlier-{name}"));
        for name in changed
            .iter()
            .filter(|name| self.folder.join(name).exists())
        {
            // A second link also makes the renames below instant, since they free no space.
            let path = self.folder.join(name);
            fs::hard_link(&path, kept(name))
                .or_else(|_| fs::copy(&path, kept(name)).map(drop))
                .with_context(|| cannot_write(&path))?;
        }
        for (done, name) in changed.iter().enumerate() {
            let path = self.folder.join(name);
            let step = match self.names.contains(name) {
                true => fs::rename(self.draft.path().join(name), &path),
                false if path.exists() => fs::remove_file(&path),
                false => Ok(()),
            };
            if step.is_err() {
                for name in &changed[..done] {
                    let path = self.folder.join(name);
                    let _ = if kept(name).exists() {
                        fs::rename(kept(name), path)
                    } else {
                        fs::remove_file(path)
                    };
                }
            }
            step.with_context(|| cannot_write(&path))?;
        }
        Ok(())
    }
}

/// The files that the folder's summary says were written with it.
fn earlier_results(folder: &Path) -> Vec<String> {
    #[derive(serde::Deserialize)]
    struct Listing {
        files: Vec<String>,
    }
    let listing = File::open(folder.join(SUMMARY))
        .ok()
        .and_then(|file| serde_json::from_reader(io::BufReader::new(file)).ok());
    listing.map_or(Vec::new(), |listing: Listing| listing.files)
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Makes a write past `ulimit -f` an error, where it would end the program without a word.
fn survive_file_size_limit() -> io::Result<()> {
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default())?;
    Ok(())
}
