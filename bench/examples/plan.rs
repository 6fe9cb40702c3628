//! Times a whole `headstart plan`, reading and writing included, on made-up rolling ground with
//! one person to a thousand cells.
//!
//!     cargo run --release -p headstart-bench --example plan -- PROGRAM SIDE [RUNS]

use std::error::Error;
use std::fs::{self, File};
use std::io::BufWriter;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tiff_writer::{ImageBuilder, TiffWriter, WriteOptions};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const CELL_M: f32 = 2.0;

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [program, side, rest @ ..] = &args[..] else {
        return Err("usage: plan PROGRAM SIDE [RUNS]".into());
    };
    let (side, runs): (u32, u32) = (
        side.parse()?,
        rest.first().map_or(Ok(1), |runs| runs.parse())?,
    );
    let folder = tempfile::tempdir()?;
    let (cells, people) = (f64::from(side).powi(2), side * side / 1000);
    let mut command = Command::new(fs::canonicalize(program)?);
    command.current_dir(&folder).stdout(Stdio::null());
    command.args(
        "plan --speed speed.tif --time-unit s --exits unreached --people people.csv".split(' '),
    );
    command.args(
        format!("--cell-size {CELL_M} --snap 100 --delay 10min --out out --arrival").split(' '),
    );
    command.args(write_inputs(folder.path(), side, people, runs)?);
    let (seconds, bytes) = measure(command)?;
    println!(
        "{side} x {side}, {people} people, {runs} run(s): {seconds:.1} s, {:.0} ns and {:.1} bytes a cell",
        seconds * 1e9 / cells,
        bytes / cells
    );
    Ok(())
}

/// Gives the names of the arrival rasters.
fn write_inputs(folder: &Path, side: u32, people: u32, runs: u32) -> Result<Vec<String>> {
    write_raster(&folder.join("speed.tif"), side, |x, y| {
        let is_pond = (x / 37.0).sin() * (y / 41.0).sin() > 0.8;
        if is_pond {
            0.0
        } else {
            1.1 + 0.4 * (x / 170.0).sin() * (y / 230.0).cos()
        }
    })?;
    let size = side as f32;
    let names: Vec<_> = (0..runs).map(|run| format!("run{run}.tif")).collect();
    for (run, name) in names.iter().enumerate() {
        // A front from the west at about 0.8 m/s, which spares the east.
        write_raster(&folder.join(name), side, |x, y| {
            let lobes = 1.0 + 0.1 * (x / 400.0 + y / 700.0 + run as f32).sin();
            let seconds = (x - 0.1 * size).hypot(y - 0.5 * size) * CELL_M / 0.8 * lobes;
            if x > 0.85 * size {
                f32::NAN
            } else {
                seconds + 0.3 * size
            }
        })?;
    }
    // Multiples of two irrational numbers spread evenly over the square.
    let place = |person: u32, step: f64| (f64::from(person) * step).fract() * f64::from(side - 1);
    let rows = (0..people).map(|person| {
        format!(
            "{:.1},{:.1}\n",
            place(person, 0.754_877_666),
            place(person, 0.569_840_291)
        )
    });
    fs::write(
        folder.join("people.csv"),
        "x,y\n".to_owned() + &rows.collect::<String>(),
    )?;
    Ok(names)
}

fn write_raster(path: &Path, side: u32, value: impl Fn(f32, f32) -> f32) -> Result<()> {
    let mut writer = TiffWriter::new(BufWriter::new(File::create(path)?), WriteOptions::auto())?;
    let image = writer.add_image(ImageBuilder::new(side, side).sample_type::<f32>().strips(1))?;
    for row in 0..side {
        let values: Vec<f32> = (0..side).map(|col| value(col as f32, row as f32)).collect();
        writer.write_block(&image, row as usize, &values)?;
    }
    Ok(writer.finish()?.into_inner()?.sync_all()?)
}

/// The seconds that a command takes, and its peak memory in bytes (NaN except on Linux).
fn measure(mut command: Command) -> Result<(f64, f64)> {
    let (start, mut child, mut peak) = (Instant::now(), command.spawn()?, f64::NAN);
    let status = loop {
        let report = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kilobytes = report
            .split_once("VmHWM:")
            .and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
        peak = kilobytes.map_or(peak, |kilobytes: f64| kilobytes * 1024.0);
        if let Some(status) = child.try_wait()? {
            break status;
        }
        std::thread::sleep(Duration::from_millis(10));
    };
    if !status.success() {
        return Err(format!("the plan failed: {status}").into());
    }
    Ok((start.elapsed().as_secs_f64(), peak))
}
