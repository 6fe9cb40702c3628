//! Zip files, which hold shapefiles or a workbook. Nothing is ever unpacked to the disk.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use zip::ZipArchive;

use super::budget::Budget;
use super::shapefile::{self, Parts};
use super::{Features, Hints, unread, workbook};
use crate::text::{MAX_NOTE_BYTES, excerpt};
use crate::{files, part};

/// Each takes hundreds of bytes once read. Excel itself allows some 65,000 cell formats.
const MAX_STYLE_TAGS: usize = 250_000;

pub fn read(path: &Path, name: Option<&str>, hints: Hints) -> Result<Features> {
    let file = files::open(path)?;
    let bytes = file.metadata()?.len().try_into()?;
    let zip = ZipArchive::new(BufReader::new(file)).context(
        "the archive is damaged or cut short; if another program can unpack it, do that",
    )?;
    let names = zip.file_names().map(|name| Ok(name?.replace('\\', "/")));
    let mut archive = Archive {
        names: names.collect::<Result<_>>()?,
        zip,
        budget: Budget::of_file(bytes),
    };
    if archive.position("xl/workbook.xml").is_some() {
        let styles = archive.check_workbook()?;
        let mut table = workbook::read(path, bytes, name, hints.coordinates)?;
        table.warnings.extend(workbook::doubt_formats(&styles));
        return Ok(table);
    }
    let stem = archive.shapefile(name)?;
    let mut part = |extension: &str| {
        let Some(at) = archive.position(&format!("{stem}.{extension}")) else {
            return Ok(None);
        };
        let mut content = Vec::new();
        archive.unpack(at, &mut content)?;
        ensure!(
            ["shp", "shx", "dbf"].contains(&extension) || content.len() as u64 <= MAX_NOTE_BYTES,
            "its .{extension} is over the limit of 32 KiB"
        );
        Ok(Some(content).filter(|content| !content.is_empty()))
    };
    let parts = Parts {
        shp: part("shp")?.unwrap_or_default(),
        shx: part("shx")?,
        dbf: part("dbf")?,
        cpg: part("cpg")?,
        prj: part("prj")?,
        stored_bytes: bytes,
    };
    shapefile::assemble(parts, hints.encoding)
}

struct Archive {
    zip: ZipArchive<BufReader<File>>,
    names: Vec<String>,
    budget: Budget,
}

impl Archive {
    fn position(&self, name: &str) -> Option<usize> {
        let position =
            |same: fn(&str, &str) -> bool| self.names.iter().position(|own| same(own, name));
        position(str::eq).or_else(|| position(str::eq_ignore_ascii_case))
    }

    /// The path, without its extension, of the wanted shapefile or the only one.
    fn shapefile(&self, wanted: Option<&str>) -> Result<String> {
        // macOS adds a hidden twin of each file.
        let shown = self
            .names
            .iter()
            .filter(|name| !file_name(name).starts_with("._"));
        let stems = Vec::from_iter(shown.clone().filter_map(|name| stem(name)));
        if stems.is_empty() {
            unread::refuse_archive(&self.names)?;
            let files = shown.filter(|name| !name.ends_with('/'));
            let first = Vec::from_iter(files.take(3).map(|name| excerpt(name))).join(", ");
            bail!(
                "the archive holds no shapefile; unpack it, and name a file in it, such as {first}"
            );
        }
        let wanted = wanted.map(|wanted| stem(wanted).unwrap_or(wanted));
        let mut names = stems.clone();
        if wanted.is_some_and(|wanted| !stems.contains(&wanted)) {
            names = Vec::from_iter(stems.iter().map(|stem| file_name(stem)));
        }
        Ok(stems[part::choose("shapefile", &names, wanted)?].to_owned())
    }

    /// The workbook's reader trusts its parts' sizes. Gives the XML of its styles.
    fn check_workbook(&mut self) -> Result<Vec<u8>> {
        let mut styles = Vec::new();
        for at in 0..self.names.len() {
            if !self.names[at].to_lowercase().ends_with("styles.xml") {
                self.unpack(at, &mut io::sink())?;
                continue;
            }
            styles.clear();
            self.unpack(at, &mut styles)?;
            ensure!(
                styles.iter().filter(|&&byte| byte == b'<').count() <= MAX_STYLE_TAGS,
                "its styles are over the limit of {MAX_STYLE_TAGS} tags; save the sheet as CSV"
            );
        }
        Ok(styles)
    }

    fn unpack(&mut self, at: usize, sink: &mut dyn Write) -> Result<()> {
        let place = || excerpt(&self.names[at]);
        let member = self
            .zip
            .by_index(at)
            .with_context(|| format!("{} must be unpacked first", place()))?;
        let size = member.size();
        self.budget.spend(0, size.try_into()?)?;
        let found = io::copy(&mut member.take(size + 1), sink).with_context(place)?;
        ensure!(
            found == size,
            "{} is not of the size that the archive states",
            place()
        );
        Ok(())
    }
}

fn stem(path: &str) -> Option<&str> {
    let (stem, extension) = path.rsplit_once('.')?;
    extension.eq_ignore_ascii_case("shp").then_some(stem)
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
