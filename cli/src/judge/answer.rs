//! What each judge expects to see printed.

use headstart_core::step::{Solver, Study, Wait};

use super::format::{Format, Prints};
use super::reader::Case;

/// What the judges print for a wait with no limit.
const FOREVER: u64 = 1_000_000_000;

/// Appends the case's answers, one line for each person.
#[inline]
pub fn write(format: &Format, case: &Case, solver: &mut Solver, out: &mut Vec<u8>) {
    let (map, rules) = (&case.map, &case.rules);
    for &person in map.people() {
        if format.prints == Prints::NumberedMinutes {
            out.extend_from_slice(format!("Case {}: ", case.number).as_bytes());
        }
        let number = match format.prints {
            Prints::Minutes | Prints::NumberedMinutes => solver.escape_time(map, person, rules),
            Prints::LongestWait => {
                Study::new(map, rules)
                    .longest_wait(person)
                    .map(|wait| match wait {
                        Wait::Minutes(minutes) => minutes,
                        Wait::Forever => FOREVER,
                    })
            }
        };
        let mut digits = itoa::Buffer::new();
        out.extend_from_slice(
            number
                .map_or(format.no_escape, |number| digits.format(number))
                .as_bytes(),
        );
        out.push(b'\n');
    }
}
