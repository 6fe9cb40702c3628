//! When each slice is: from `--slice-times`, or from plain numbers in their names.
//!
//! A name that only looks like a number makes the hazard late, and so people safe: 12:30 is not
//! minute 1,230. So whatever may be a date, a clock time or a fraction is refused.

use headstart_geo::Source;
use headstart_geo::time::LONGEST_WAIT;
use rustc_hash::FxHashSet;

use super::clock_times::are_clock_times;
use super::slice_name::{Name, is_date, natural_key};
use crate::error::require;
use crate::options::values::{SliceTimes, TimeUnit};
use crate::{Error, Result};

/// Each slice's seconds and layer, earliest first.
pub fn in_order<'a>(
    layers: &'a [Source],
    given: Option<&SliceTimes>,
    unit: TimeUnit,
) -> Result<Vec<(f64, &'a Source)>> {
    let mut layers = Vec::from_iter(layers);
    layers.sort_by_cached_key(|layer| natural_key(&layer.name().to_string_lossy()));
    let times = match given {
        None => from_names(&layers, unit)?,
        Some(&SliceTimes::Even { first, step }) => (0..layers.len())
            .map(|at| first + at as f64 * step)
            .collect(),
        Some(SliceTimes::Listed(times)) => {
            require(
                times.len() == layers.len(),
                Error::SliceCount {
                    times: times.len(),
                    slices: layers.len(),
                },
            )?;
            times.clone()
        }
    };
    let mut slices = Vec::from_iter(times.into_iter().zip(layers));
    slices.sort_by(|a, b| a.0.total_cmp(&b.0));
    if let Some(&[(time, one), (_, other)]) = slices.array_windows().find(|[a, b]| a.0 == b.0) {
        let [one, other] = [one, other].map(Source::to_string);
        return Err(Error::SameTime { one, other, time });
    }
    Ok(slices
        .into_iter()
        .map(|(time, layer)| (time * unit.seconds(), layer))
        .collect())
}

fn from_names(layers: &[&Source], unit: TimeUnit) -> Result<Vec<f64>> {
    let name =
        |layer: &&Source| Name::new(layer.name()).ok_or_else(|| Error::UntimedSlice.at(layer));
    let names = layers.iter().map(name).collect::<Result<Vec<_>>>()?;
    let times = Vec::from_iter(
        names
            .iter()
            .map(|name| name.number.parse().unwrap_or(f64::INFINITY)),
    );
    let texts = Vec::from_iter(names.iter().map(|name| name.number.clone()));
    let by_clock = are_clock_times(&texts, &times, unit);
    let may_be_days = times.iter().all(|it| (1.0..=31.0).contains(it));
    let starts = FxHashSet::from_iter(names.iter().map(|name| &*name.before));
    let is_late = times.iter().all(|it| it * unit.seconds() > LONGEST_WAIT);
    let is_ordered = times.is_sorted()
        || names.iter().all(|name| {
            !name.before.contains(|symbol: char| symbol.is_ascii_digit())
                || name.before == names[0].before
        });
    for ((name, layer), time) in names.iter().zip(layers).zip(&times) {
        let counts_too = name.neighbour().is_some()
            && name.neighbour() != names[0].neighbour()
            && name
                .neighbour()
                .is_some_and(|(digits, _)| digits.len() <= 2 && name.number.len() <= 2);
        // 100 million seconds are over three years, so that is a count since 1970.
        if by_clock
            || !is_ordered
            || counts_too
            || (name.before != names[0].before && name.follows_time())
            || name.is_partial()
            || name.follows_words()
            || (may_be_days && name.is_beside_month())
            || is_late
            || name.has_sign_or_point(&starts)
            || ["am", "pm", "z", "utc"].contains(&&*name.next_word())
            || is_date(&name.number)
            || *time >= 1e8
        {
            return Err(Error::DoubtfulTime.at(layer));
        }
        if name.unit().is_some_and(|own| own != unit.seconds()) {
            return Err(Error::OtherUnitInName.at(layer));
        }
    }
    Ok(times)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seconds(
        names: &str,
        unit: TimeUnit,
        given: Option<SliceTimes>,
    ) -> Result<Vec<(f64, String)>> {
        let layers = Vec::from_iter(names.split('|').map(Source::from));
        let slices = in_order(&layers, given.as_ref(), unit)?;
        Ok(slices
            .into_iter()
            .map(|(time, layer)| (time, layer.to_string()))
            .collect())
    }

    #[test]
    fn a_plain_number_is_the_time() {
        for (names, unit, expected) in [
            ("run7/30.asc|run7/4.asc", TimeUnit::S, &[4.0, 30.0][..]),
            (
                "h2o_t-0090s.tif|h2o_t-0600s.tif",
                TimeUnit::S,
                &[90.0, 600.0],
            ),
            (
                "depth_1.5h.asc|depth_1.25h.asc",
                TimeUnit::H,
                &[4500.0, 5400.0],
            ),
            ("v1.2.600.asc|v1.2.1200.asc", TimeUnit::S, &[600.0, 1200.0]),
            ("may_0.tif|may_10.tif", TimeUnit::S, &[0.0, 10.0]),
            ("depth.0300|depth.0600", TimeUnit::S, &[300.0, 600.0]),
            ("run02_10.tif|run02_20.tif", TimeUnit::Min, &[600.0, 1200.0]),
            (
                "d_0000.tif|d_0060.tif|d_0120.tif",
                TimeUnit::Min,
                &[0.0, 3600.0, 7200.0],
            ),
            (
                "step1_t600.tif|step2_t1200.tif",
                TimeUnit::S,
                &[600.0, 1200.0],
            ),
        ] {
            let times = seconds(names, unit, None)
                .expect(names)
                .into_iter()
                .map(|it| it.0);
            assert_eq!(Vec::from_iter(times), expected, "{names}");
        }
    }

    #[test]
    fn dates_clock_times_and_fractions_are_refused() {
        for names in [
            "d_1200.tif|d_1230.tif",
            "d_0100.tif|d_2400.tif|d_2500.tif",
            "d_2430.tif|d_2500.tif|d_2530.tif",
            "d_900.tif|d_930.tif|d_1000.tif",
            "d_12.00.tif|d_12.30.tif|d_13.00.tif",
            "d_120000.tif|d_121000.tif",
            "d_12_00.tif|d_12_10.tif",
            "d_1h00.tif|d_1h30.tif",
            "d_0p25.tif|d_0p50.tif",
            "d_0_25.tif|d_0_75.tif",
            "d_1_5.tif|d_2_7.tif",
            "d_1,5.tif|d_1,7.tif",
            "d20200101.tif|d20200102.tif",
            "d_2020-01-01.tif|d_2020-01-02.tif",
            "d_20200101_06.tif|d_20200101_12.tif",
            "d_20200101T06.tif|d_20200101T12.tif",
            "d_1577880000.tif|d_1577883600.tif",
            "day1_hour18.tif|day2_hour6.tif",
            "d_1pm.tif|d_2pm.tif",
            "d_08141200.tif|d_08141230.tif",
            "d_45518.tif|d_45519.tif",
            "d_0814_12.tif|d_0814_13.tif",
            "d_14Aug2024_12.tif|d_14Aug2024_13.tif",
            "d_Aug14.tif|d_Aug15.tif",
            "d_14_August.tif|d_15_August.tif",
            "d_0pt25.tif|d_0pt50.tif",
            "d_t-10.tif|d_t0.tif|d_t15.tif",
            "d_0hr15.tif|d_0hr30.tif",
            "d_0.1h_1.tif|d_0.2h_2.tif",
            "max.tif",
            "d_-30.tif|d_0.tif",
            "Depth (01JAN2020 12 00 10).tif|Depth (01JAN2020 12 00 20).tif",
            "01Jan2020.tif|02Jan2020.tif",
        ] {
            let error = seconds(names, TimeUnit::Min, None).expect_err(names);
            assert!(
                error.to_string().contains("--slice-times"),
                "{names}: {error}"
            );
        }
    }

    #[test]
    fn given_times_follow_the_natural_order_of_the_names() {
        for names in [
            "d2|d10|D11",
            "d_0p25|d_0p5|d_1p0",
            "d_1.tif|d_1.25.tif|d_1.5.tif",
            "1h|1p5h|2h",
            "9.59.2|9.59.10|10.0.0",
        ] {
            let reversed = Vec::from_iter(names.rsplit('|')).join("|");
            let slices = seconds(
                &reversed,
                TimeUnit::Min,
                Some(SliceTimes::Even {
                    first: 1.0,
                    step: 0.5,
                }),
            )
            .unwrap();
            let expected = [60.0, 90.0, 120.0]
                .into_iter()
                .zip(names.split('|').map(String::from));
            assert_eq!(slices, Vec::from_iter(expected));
        }
        assert!(seconds("a|b", TimeUnit::S, Some(SliceTimes::Listed(vec![1.0]))).is_err());
    }
}
