//! `people.csv`: each input row, and then what becomes of it.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::Write;

use anyhow::Result;

use crate::Plan;
use crate::results::Evacuee;
use crate::results::milliseconds;
use headstart_core::words::trimmed;
use headstart_geo::vector::{column_key, is_number};

type Column = (&'static str, fn(&Evacuee) -> Option<String>);

const ALWAYS: [Column; 6] = [
    ("status", |person| Some(person.outcome.status.name().into())),
    ("deadline_s", |person| {
        Some(time(person.outcome.deadline?, true))
    }),
    ("escape_s", |person| {
        Some(time(person.outcome.escape?, false))
    }),
    ("spare_s", |person| {
        Some(time(person.outcome.deadline? - person.delay, true))
    }),
    ("exit", |person| Some(person.outcome.exit?.to_string())),
    ("snap_m", |person| Some(trimmed(person.outcome.snap?, 3))),
];
const MIN_SPEED: Column = ("min_speed", |person| {
    Some(person.outcome.min_speed?.to_string())
});
const ESCAPE_SHARE: Column = ("escape_share", |person| {
    Some(trimmed(person.outcome.escape_share?, 6))
});
const ESCAPE_CHANCE: Column = ("escape_chance", |person| {
    // Rounded down, so that only a certainty is 1.
    Some(trimmed(
        (person.outcome.escape_chance? * 1e6 + 1e-6).floor() / 1e6,
        6,
    ))
});
const REFUGE_SITE: Column = ("refuge_site", |person| {
    Some(person.outcome.refuge_site?.to_string())
});
const QUEUED: [Column; 6] = [
    ("queue_status", |person| {
        let cause = person.outcome.queued.as_ref().and_then(|it| it.cause);
        Some(
            cause
                .map_or(person.outcome.status.name(), |_| "caught")
                .into(),
        )
    }),
    ("queue_leave_s", |person| {
        Some(time(person.outcome.queued.as_ref()?.leave?, false))
    }),
    ("queue_escape_s", |person| {
        Some(time(all_out(person)?.0, false))
    }),
    ("queue_exit", |person| Some(all_out(person)?.1.to_string())),
    ("queue_caught", |person| {
        Some(trimmed(person.outcome.queued.as_ref()?.caught, 6))
    }),
    ("queue_cause", |person| {
        Some(<&str>::from(person.outcome.queued.as_ref()?.cause?).into())
    }),
];

fn all_out(person: &Evacuee) -> Option<(f64, usize)> {
    person.outcome.queued.as_ref()?.all_out()
}

pub fn time(seconds: f64, is_deadline: bool) -> String {
    format!("{:.3}", milliseconds(seconds, is_deadline))
}

pub fn write(sink: impl Write, plan: &Plan) -> Result<()> {
    let mut results = ALWAYS.to_vec();
    results.extend(plan.min_speed.as_ref().map(|_| MIN_SPEED));
    results.extend(plan.escape_share.as_ref().map(|_| ESCAPE_SHARE));
    results.extend(plan.expected.as_ref().map(|_| ESCAPE_CHANCE));
    results.extend(plan.queues.iter().flat_map(|_| QUEUED));
    results.extend(plan.advice.refuge_sites.as_ref().map(|_| REFUGE_SITE));
    let texts = plan.people.iter().flat_map(|person| &person.attributes);
    let mut table = csv_for(sink, texts.chain(&plan.columns))?;
    // An earlier study's answer to a question that this one does not ask must not pass for its own.
    let is_earlier_result = (ALWAYS.iter()).all(|(own, _)| plan.columns.iter().any(|it| it == own));
    let earlier = [MIN_SPEED, ESCAPE_SHARE, ESCAPE_CHANCE, REFUGE_SITE];
    let earlier = earlier.iter().chain(&QUEUED).filter(|_| is_earlier_result);
    let taken = results.iter().chain(earlier).map(|(name, _)| *name);
    for name in renamed(&plan.columns, taken) {
        table.write_field(&*as_text(&name))?;
    }
    table.write_record(results.iter().map(|(name, _)| name))?;
    for person in &plan.people {
        for cell in &person.attributes {
            table.write_field(&*as_text(cell))?;
        }
        table.write_record(
            results
                .iter()
                .map(|(_, value)| value(person).unwrap_or_default()),
        )?;
    }
    Ok(table.flush()?)
}

/// A writer for a table that holds these texts.
pub fn csv_for<'a, W: Write>(
    mut sink: W,
    mut texts: impl Iterator<Item = &'a String>,
) -> Result<csv::Writer<W>> {
    // Excel reads UTF-8 only after this mark, and plain ASCII is better off without it.
    if !texts.all(|text| text.is_ascii()) {
        sink.write_all("\u{feff}".as_bytes())?;
    }
    Ok(csv::Writer::from_writer(sink))
}

/// A row's `id`, if the input has such a column.
pub fn ids<'a>(plan: &'a Plan) -> impl Fn(usize) -> Option<&'a String> + Sync {
    let column = plan
        .columns
        .iter()
        .position(|name| column_key(name) == "id");
    move |person| Some(&plan.people[person].attributes[column?])
}

/// The input's column names, each different from the results' and from those before it.
pub fn renamed<'a>(columns: &[String], results: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken: HashSet<String> = results.map(str::to_owned).collect();
    let rename = |name: &String| {
        let name = if name.trim().is_empty() {
            "column"
        } else {
            name.trim()
        };
        let numbered = (2..).map(|number| format!("{name}_input{number}"));
        let mut candidates = [name.to_owned(), format!("{name}_input")]
            .into_iter()
            .chain(numbered);
        candidates
            .find(|candidate| taken.insert(candidate.to_lowercase()))
            .unwrap_or_default()
    };
    columns.iter().map(rename).collect()
}

/// Marks a cell that a spreadsheet would run as a formula.
pub fn as_text(cell: &str) -> Cow<'_, str> {
    let is_formula =
        cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula && !is_number(cell) {
        Cow::Owned(format!("'{cell}"))
    } else {
        Cow::Borrowed(cell)
    }
}
