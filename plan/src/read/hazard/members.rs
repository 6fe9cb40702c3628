//! The hazard's options once each file that holds several rasters stands for all of them.

use headstart_geo::raster::{Along, Member};
use headstart_geo::time::{self, LONGEST_WAIT, Stamp};
use headstart_geo::vector::column_key;
use headstart_geo::{Source, units};

use super::clock_times::{may_be_clock_times, starts_late};
use super::slice_name::{Name, natural_key};
use crate::error::{require, within};
use crate::log::Log;
use crate::options::values::{SliceTimes, TimeUnit};
use crate::options::{HazardOptions, HazardSource, Slices};
use crate::{Error, Result, Warning};

pub fn listed(options: &HazardOptions, log: &Log) -> Result<HazardOptions> {
    let mut listed = options.clone();
    match &mut listed.source {
        HazardSource::Runs(runs) => runs.layers = layers(members(&runs.layers, Along::Runs)?),
        HazardSource::Slices(slices) => list_slices(slices, log)?,
        _ => {}
    }
    Ok(listed)
}

fn members(layers: &[Source], along: Along) -> Result<Vec<Member>> {
    let mut all = Vec::new();
    for layer in layers {
        all.extend(layer.members(along)?);
    }
    Ok(all)
}

fn layers(members: Vec<Member>) -> Vec<Source> {
    members.into_iter().map(|member| member.layer).collect()
}

/// The times that the files state come before those in their names, and after `--slice-times`.
fn list_slices(slices: &mut Slices, log: &Log) -> Result<()> {
    let mut members = members(&slices.layers, Along::Time)?;
    drop_false_stamps(&mut members);
    let stamps: Option<Vec<Stamp>> = members.iter().map(|member| member.stamp).collect();
    if stamps
        .as_ref()
        .is_some_and(|stamps| is_stretched(slices, stamps))
    {
        log.warn(Warning::StretchedSlices(slices.layers[0].clone()));
    }
    if slices.times.is_some() && is_shuffled(&members, &stamps, slices.layers.len()) {
        log.warn(Warning::ShuffledSlices(slices.layers[0].clone()));
    }
    let Some(stamps) = stamps.filter(|_| slices.times.is_none()) else {
        let untimed = members.iter().find(|member| member.stamp.is_none());
        if let Some(untimed) = untimed.filter(|_| slices.times.is_none()) {
            // The number in such a name is only a position.
            if members.iter().any(|member| !member.is_alone) {
                return Err(Error::UnstampedSlice.at(&untimed.layer));
            }
            if members.iter().any(|member| member.is_timed) {
                log.warn(Warning::TimedByNames(untimed.layer.clone()));
            }
        }
        slices.layers = layers(members);
        return Ok(());
    };
    let times = within(
        &slices.layers[0],
        seconds(&slices.layers[0], &stamps, slices.unit, log),
    )?;
    doubt_time_name(
        &slices.layers[0],
        &members[0].time_name,
        &stamps,
        slices.unit,
        log,
    );
    let labels = members.iter().filter_map(|it| it.label.as_deref());
    doubt_zones(&slices.layers[0], labels, &stamps, log);
    let mut timed = Vec::from_iter(times.into_iter().zip(members));
    timed.sort_by(|a, b| a.0.total_cmp(&b.0));
    if let Some([(_, one), (_, other)]) = timed.array_windows().find(|[a, b]| a.0 == b.0) {
        return Err(Error::SameStamp(one.layer.clone()).at(&other.layer));
    }
    doubt_stamps(&timed, &stamps, log);
    let (times, members) = timed.into_iter().unzip();
    (slices.stated, slices.layers) = (Some(times), layers(members));
    Ok(())
}

/// Warns of bare numbers whose name mentions a clock, or a shorter unit than they are read in.
pub fn doubt_time_name(
    layer: &Source,
    name: &str,
    stamps: &[Stamp],
    given: Option<TimeUnit>,
    log: &Log,
) {
    let is_shorter = |&own: &f64| given.is_some_and(|it| own < it.seconds());
    let is_bare = stamps.iter().any(|stamp| matches!(stamp, Stamp::Bare(_)));
    if is_bare && units::in_name(name, |it| units::hinted_seconds(it).filter(is_shorter)).is_some()
    {
        log.warn(Warning::UnitInName(layer.clone(), name.to_owned()));
    }
    let key = column_key(name);
    if is_bare
        && ["hmm", "mmss", "clock", "timeofday"]
            .iter()
            .any(|it| key.contains(it))
    {
        log.warn(Warning::ClockTimes(layer.clone()));
    }
}

/// Warns of dates of which only some, as they are written in `texts`, have a time zone.
pub fn doubt_zones<'a>(
    layer: &Source,
    texts: impl Iterator<Item = &'a str>,
    stamps: &[Stamp],
    log: &Log,
) {
    let zoned = texts.filter(|it| time::has_zone(it)).count();
    if matches!(stamps[0], Stamp::Date(_)) && (1..stamps.len()).contains(&zoned) {
        log.warn(Warning::MixedZones(layer.clone()));
    }
}

/// Leaves whole files to be timed by their names, where those say more.
fn drop_false_stamps(members: &mut [Member]) {
    // A time that all the files share is that of the model's run.
    let is_shared = |it: &Member| it.is_alone && it.stamp == members[0].stamp;
    // A name with a unit says more than a bare number does.
    let is_named = |it: &Member| {
        let name = Name::new(it.layer.name()).filter(|_| it.is_alone);
        matches!(it.stamp, Some(Stamp::Bare(_))) && name.is_some_and(|it| it.unit().is_some())
    };
    if members.len() > 1 && (members.iter().all(is_shared) || members.iter().all(is_named)) {
        members.iter_mut().for_each(|member| member.stamp = None);
    }
}

fn may_count_steps(stamps: &[Stamp]) -> bool {
    let is_counted =
        |[a, b]: &[Stamp; 2]| matches!((a, b), (Stamp::Bare(a), Stamp::Bare(b)) if b - a == 1.0);
    stamps.len() > 2 && stamps.array_windows().all(is_counted)
}

/// Checks the times of slices that are in no file, as a file's are.
pub fn check_times(layer: &Source, stamps: &[Stamp], given: TimeUnit, log: &Log) -> Result<()> {
    let times = seconds(layer, stamps, Some(given), log)?;
    if let Some(&last) = times.last().filter(|_| may_count_steps(stamps)) {
        log.warn(Warning::CountedSlices(layer.clone(), last));
    }
    Ok(())
}

/// Checks `--slice-times` against the own times of slices that are in no file.
pub fn check_given_times(layer: &Source, slices: &Slices, stamps: &[Stamp], log: &Log) {
    if is_stretched(slices, stamps) {
        log.warn(Warning::StretchedSlices(layer.clone()));
    }
    if time::elapsed(stamps, 1.0).is_ok_and(|times| !times.is_sorted()) {
        log.warn(Warning::ShuffledSlices(layer.clone()));
    }
}

/// `timed` are the slices with their seconds, earliest first.
fn doubt_stamps(timed: &[(f64, Member)], stamps: &[Stamp], log: &Log) {
    if let Some((time, last)) = timed.last().filter(|_| may_count_steps(stamps)) {
        log.warn(Warning::CountedSlices(last.layer.clone(), *time));
    }
    let (_, first) = &timed[0];
    if let Some(Stamp::Since { value, unit, .. }) = first.stamp
        && (1e-3..=LONGEST_WAIT).contains(&(value * unit).abs())
    {
        log.warn(match value > 0.0 {
            true => Warning::LateFirstSlice(first.layer.clone(), value * unit),
            false => Warning::EarlyFirstSlice(first.layer.clone(), -value * unit),
        });
    }
}

/// Whether the slices' own times, or else their bands' names, are in another order than `--slice-times` follows.
fn is_shuffled(members: &[Member], stamps: &Option<Vec<Stamp>>, files: usize) -> bool {
    let Some(times) = stamps.as_ref().and_then(|it| time::elapsed(it, 1.0).ok()) else {
        let labels = members.iter().filter_map(|it| it.label.as_deref());
        return files == 1 && !labels.is_sorted_by_key(natural_key);
    };
    let mut timed = Vec::from_iter(members.iter().zip(times));
    timed.sort_by_cached_key(|(it, _)| natural_key(&it.layer.name().to_string_lossy()));
    !timed.is_sorted_by_key(|it| it.1)
}

/// Whether `--slice-times` puts any slice longer after the first than their files do.
fn is_stretched(slices: &Slices, stamps: &[Stamp]) -> bool {
    let since_first = |mut times: Vec<f64>| {
        times.sort_by(f64::total_cmp);
        Vec::from_iter(times.iter().map(|it| it - times[0]))
    };
    let given = since_first(match &slices.times {
        Some(SliceTimes::Listed(times)) => times.clone(),
        Some(SliceTimes::Even { step, .. }) => {
            (0..stamps.len()).map(|at| step * at as f64).collect()
        }
        None => return false,
    });
    let unit = slices.unit.map_or(1.0, TimeUnit::seconds);
    let is_bare = stamps.iter().any(|stamp| matches!(stamp, Stamp::Bare(_)));
    let own = time::elapsed(stamps, unit).ok().filter(|_| !is_bare);
    let own = since_first(own.unwrap_or_default());
    let slack = own.last().map_or(0.0, |span| span / 1000.0);
    (given.iter().zip(&own)).any(|(given, own)| given * unit > own + slack)
}

/// Each stamp's seconds from time 0. `--time-unit` must be given for those that state no unit, and
/// must agree with the others.
pub fn seconds(
    layer: &Source,
    stamps: &[Stamp],
    given: Option<TimeUnit>,
    log: &Log,
) -> Result<Vec<f64>> {
    let bare = stamps.iter().map(|stamp| match *stamp {
        Stamp::Bare(number) => Some(number),
        _ => None,
    });
    if let Some((numbers, unit)) = bare.collect::<Option<Vec<_>>>().zip(given)
        && may_be_clock_times(&numbers, unit)
    {
        log.warn(Warning::ClockTimes(layer.clone()));
    }
    let given = given.map(TimeUnit::seconds);
    for stamp in stamps {
        require(
            given.is_some() || !matches!(stamp, Stamp::Bare(_)),
            Error::NoTimeUnit,
        )?;
        if let Some((own, given)) = stamp.unit().zip(given) {
            require(units::agree(own, given), Error::OtherTimeUnit(own))?;
        }
    }
    let times = time::elapsed(stamps, given.unwrap_or(1.0))?;
    if starts_late(&times) {
        log.warn(Warning::LateSeries(layer.clone()));
    }
    Ok(times)
}
