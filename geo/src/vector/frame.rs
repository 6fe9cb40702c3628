//! Features that the caller holds, such as a data frame's rows.

use anyhow::{Context, Result};

use super::{CoordinateColumns, DecimalMark, Features, Shape, System};
use crate::Point;

/// A table has no shapes yet, and gets its points from its columns as a CSV file does.
pub fn read(held: &Features, coordinates: CoordinateColumns) -> Result<Features> {
    let mut read = held.clone();
    if !held.is_table {
        return Ok(read);
    }
    let pair = coordinates.in_header(&held.columns)?.with_context(|| {
        let wanted = match coordinates {
            CoordinateColumns::Named(x, y) => format!("{x} and {y}"),
            _ => "x and y, or lon and lat".into(),
        };
        let columns = held.columns.join(", ");
        format!(
            "it has no columns {wanted}, only: {columns}. Name them with --x-column and --y-column"
        )
    })?;
    for feature in &mut read.features {
        let number = |column: usize| {
            let number = DecimalMark::Unclear.read(&feature.attributes[column]);
            number.with_context(|| held.cell_of(feature, column))
        };
        let point = number(pair.x)?.zip(number(pair.y)?);
        feature.shapes = Vec::from_iter(point.map(|(x, y)| Shape::Point(Point::new(x, y))));
    }
    read.x_column = Some(pair.x);
    if pair.degrees {
        read.system = System::Degrees;
    }
    Ok(read)
}
