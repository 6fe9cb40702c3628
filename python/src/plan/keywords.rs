//! Python's keywords as the study's options.

use std::ffi::OsString;
use std::path::Path;

use headstart_geo::time::{Stamp, is_dated};
use headstart_geo::{Source, units};
use headstart_plan::options::values::TimeUnit;
use headstart_plan::options::{HazardSource, Key, Settings, Value};
use headstart_plan::read::{check_given_times, check_times};
use headstart_plan::{Log, Options};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use super::errors::{exception, keyword_exception};
use super::layers::Layer;
use crate::hazard::time_unit;
use crate::inputs::blame;

const UNTIMED: &str = "each needs one coordinate named time, of numbers or timedeltas, or else give slice_times. From dates, subtract the moment that is time 0";

/// A value, once the Python half has put it in one of these few forms.
#[derive(FromPyObject)]
pub enum Given {
    Layer(Py<Layer>),
    Switch(bool),
    Number(f64),
    Text(OsString),
    List(Vec<Given>),
}

/// One that is `None` is only checked for its name.
pub type Keyword = (String, Option<Given>);

pub fn options(file: Option<&Path>, keywords: Vec<Keyword>) -> PyResult<Options> {
    let settings = file.map(Settings::from_file).transpose();
    let mut settings = settings.map_err(exception)?.unwrap_or_default();
    let mut given = Vec::<(&Key, Given)>::new();
    for (name, value) in keywords {
        let Some(key) = Key::named(&name) else {
            let refusal = settings.set(&name, Value::Switch(true));
            return Err(keyword_exception(refusal.expect_err("it is no option")));
        };
        if given.iter().any(|(other, _)| other.name == key.name) {
            let message = format!("plan() got multiple values for '{name}'");
            return Err(PyTypeError::new_err(message));
        }
        given.extend(value.map(|value| (key, value)));
    }
    let values = given.iter().map(|(key, it)| (key.name, it.value(key, "")));
    for (name, value) in values.chain(timed_slices(&given)?) {
        settings.set(name, value).map_err(keyword_exception)?;
    }
    let options = Options::new(settings).map_err(keyword_exception)?;
    doubt_slice_times(&given, &options)?;
    Ok(options)
}

impl Given {
    /// A layer is named as Python would reach it, such as `<closed[1]>`, which no file is.
    fn value(&self, key: &Key, position: &str) -> Value {
        match self {
            Self::Layer(layer) => {
                let name = format!("<{}{position}>", key.name.replace('-', "_"));
                Value::Layer(layer.get().source(name))
            }
            Self::Switch(on) => Value::Switch(*on),
            Self::Number(seconds) if key.is_duration() => Value::Text(format!("{seconds}s").into()),
            Self::Number(number) => Value::Number(*number),
            Self::Text(text) => Value::Text(text.clone()),
            Self::List(items) => {
                let item = |(n, item): (_, &Self)| item.value(key, &format!("{position}[{n}]"));
                Value::List(items.iter().enumerate().map(item).collect())
            }
        }
    }

    /// Its items, with `None` for each that is not a layer in memory.
    fn layers(&self) -> Vec<Option<&Layer>> {
        match self {
            Self::Layer(layer) => vec![Some(layer.get())],
            Self::List(items) => items.iter().flat_map(Self::layers).collect(),
            _ => vec![None],
        }
    }
}

fn find<'a>(given: &'a [(&Key, Given)], name: &str) -> Option<&'a Given> {
    given.iter().find(|it| it.0.name == name).map(|it| &it.1)
}

/// Warns of `slice_times` that are at odds with the times that slices in memory have.
fn doubt_slice_times(given: &[(&Key, Given)], options: &Options) -> PyResult<()> {
    let stamp = |layer: Option<&Layer>| {
        let &(value, ref unit) = layer?.time.as_ref()?;
        let unit = unit.as_deref().and_then(units::seconds);
        Some(unit.map_or(Stamp::Bare(value), |unit| Stamp::Elapsed { value, unit }))
    };
    let layers = find(given, "slice-times").and(find(given, "slices"));
    let stamps = layers.and_then(|it| {
        it.layers()
            .into_iter()
            .map(stamp)
            .collect::<Option<Vec<_>>>()
    });
    let log = Log::silent();
    if let (HazardSource::Slices(slices), Some(stamps)) = (&options.hazard.source, stamps) {
        check_given_times(&Source::from("<slices>"), slices, &stamps, &log);
    }
    pass_on(&log)
}

/// The options that slices in memory imply. Their times are coordinates, where a file has its name.
fn timed_slices(given: &[(&Key, Given)]) -> PyResult<Vec<(&'static str, Value)>> {
    let find = |name| find(given, name);
    let layers = find("slices").map_or(Vec::new(), Given::layers);
    if layers.iter().all(Option::is_none) || find("slice-times").is_some() {
        return Ok(Vec::new());
    }
    let timed = layers.iter().map(|&it| Some((it?, it?.time.as_ref()?)));
    let timed: Vec<_> = timed
        .collect::<Option<_>>()
        .ok_or(UNTIMED)
        .map_err(blame("slices"))?;
    let first = timed
        .iter()
        .map(|(_, time)| time.0)
        .fold(f64::INFINITY, f64::min);
    let own_unit = |(_, time): &(_, &(f64, Option<String>))| time.1.clone();
    if let Some(dated) = timed.iter().filter_map(own_unit).find(|it| is_dated(it))
        && (first != 0.0 || timed.iter().any(|it| own_unit(it).as_ref() != Some(&dated)))
    {
        let fault = format!(
            "its times are in {dated:?}, which need not be when the hazard starts; subtract the moment that is time 0"
        );
        return Err(blame("slices")(fault));
    }
    let unit = match find("time-unit") {
        Some(Given::Text(unit)) => Some(unit.to_string_lossy().into_owned()),
        _ => None,
    };
    // Times that state their unit need no `time_unit`, and are converted to any that is given.
    let states_unit = timed.iter().all(|(_, time)| time.1.is_some());
    let unit = unit.or(states_unit.then(|| "s".into()));
    let (mut slices, mut stamps) = (Vec::new(), Vec::new());
    for (layer, (time, own)) in timed {
        let seconds = |unit: &str| time_unit(unit).map(|unit| unit.seconds());
        let time = match (own, &unit) {
            (Some(own), Some(unit)) => {
                time * units::seconds(own)
                    .map_or_else(|| seconds(own), Ok)
                    .map_err(blame("slices: the unit of its times"))?
                    / seconds(unit).map_err(blame("time_unit"))?
            }
            (Some(_), None) => return Err(blame("slices")("only some of the times have a unit")),
            (None, _) => *time,
        };
        if !(0.0..f64::INFINITY).contains(&time) {
            let fault = format!("a time must be finite and not negative, but is {time}");
            return Err(blame("slices")(fault));
        }
        slices.push((time, layer));
        stamps.push((time, own.is_some()));
    }
    if let Some(unit) = unit.as_deref().and_then(|unit| time_unit(unit).ok()) {
        check(&stamps, unit)?;
    }
    slices.sort_by(|a, b| a.0.total_cmp(&b.0));
    let named = |(n, (time, layer)): (_, &(f64, &Layer))| {
        Value::Layer(layer.source(format!("<slices[{n}]> at {time}")))
    };
    let layers = Value::List(slices.iter().enumerate().map(named).collect());
    let times = Value::List(slices.iter().map(|it| Value::Number(it.0)).collect());
    let mut implied = vec![("slices", layers)];
    implied.extend(Key::named("slice-times").map(|key| (key.name, times)));
    implied.extend(unit.map(|unit| ("time-unit", Value::Text(unit.into()))));
    Ok(implied)
}

/// `times` are in this unit, each with whether its array said so.
fn check(times: &[(f64, bool)], given: TimeUnit) -> PyResult<()> {
    let unit = given.seconds();
    let stamp = |&(value, is_stated): &(f64, bool)| match is_stated {
        true => Stamp::Elapsed { value, unit },
        false => Stamp::Bare(value),
    };
    let (stamps, log) = (Vec::from_iter(times.iter().map(stamp)), Log::silent());
    check_times(&Source::from("<slices>"), &stamps, given, &log).map_err(blame("slices"))?;
    pass_on(&log)
}

/// Raises a log's warnings in Python.
fn pass_on(log: &Log) -> PyResult<()> {
    Python::attach(|py| {
        let warn = py.import("headstart._arrays")?.getattr("warn")?;
        let mut warnings = log.warnings().into_iter();
        warnings.try_for_each(|it| warn.call1((it.to_string(),)).map(drop))
    })
}
