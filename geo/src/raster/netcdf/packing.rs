//! From the numbers that a variable stores to its values, by the CF conventions.

use anyhow::{Result, ensure};
use netcdf_reader::unpack::SignParams;
use netcdf_reader::{NcAttrValue, NcType, NcVariable};

use super::file::Described;
use crate::raster::coding::{as_meant, unpacked};
use crate::raster::{Coding, integer_ends};

pub struct Packing {
    sign: Option<SignParams>,
    scale: f64,
    offset: f64,
    stored: Validity,
    /// The conventions want these in stored numbers, but a packed variable's often are not.
    unpacked: Validity,
}

struct Validity {
    missing: Vec<f64>,
    least: f64,
    most: f64,
}

impl Validity {
    const ANY: Self = Self {
        missing: Vec::new(),
        least: f64::NEG_INFINITY,
        most: f64::INFINITY,
    };

    #[inline]
    fn refuses(&self, value: f64) -> bool {
        value < self.least || value > self.most || self.missing.contains(&value)
    }
}

impl Packing {
    pub fn of(variable: &NcVariable) -> Result<Self> {
        let (scale, offset) = (
            term(variable, "scale_factor")?,
            term(variable, "add_offset")?,
        );
        let nodata = None;
        Coding {
            nodata,
            scale,
            offset,
        }
        .decoder()?;
        let sign = SignParams::from_variable(variable);
        let as_stored = |number: f64| match variable.dtype {
            NcType::Float => single(number),
            _ => sign.map_or(number, |sign| sign.reinterpret(number)),
        };
        let is_packed =
            scale.or(offset).is_some() && !matches!(variable.dtype, NcType::Float | NcType::Double);
        let (mut stored, mut unpacked) = (Validity::ANY, Validity::ANY);
        for name in [
            "_FillValue",
            "missing_value",
            "valid_min",
            "valid_max",
            "valid_range",
        ] {
            let Some(attribute) = variable.get(name) else {
                continue;
            };
            let numbers = variable.numbers(name);
            let is_real = matches!(
                attribute.value,
                NcAttrValue::Floats(_) | NcAttrValue::Doubles(_)
            );
            let is_unpacked = is_packed && is_real;
            let (range, convert): (_, &dyn Fn(f64) -> f64) = match is_unpacked {
                true => (&mut unpacked, &single),
                false => (&mut stored, &as_stored),
            };
            match (name, &numbers[..]) {
                ("valid_min", &[least]) => range.least = convert(least),
                ("valid_max", &[most]) => range.most = convert(most),
                ("valid_range", &[least, most]) => {
                    (range.least, range.most) = (convert(least), convert(most))
                }
                ("_FillValue" | "missing_value", [_, ..]) if numbers.len() <= MAX_MARKERS => {
                    if is_unpacked {
                        unpacked.missing.extend(numbers.iter().copied().map(single));
                    }
                    stored
                        .missing
                        .extend(numbers.iter().copied().map(as_stored));
                }
                _ => anyhow::bail!("the {name} of {} cannot be read as numbers", variable.name),
            }
        }
        if variable.get("_FillValue").is_none() {
            stored
                .missing
                .extend(default_fill(&variable.dtype).map(as_stored));
        }
        ensure!(
            stored.least <= stored.most && unpacked.least <= unpacked.most,
            "the valid range of {} leaves it no values",
            variable.name
        );
        Ok(Self {
            sign,
            scale: scale.unwrap_or(1.0),
            offset: offset.unwrap_or(0.0),
            stored,
            unpacked,
        })
    }

    /// The ends of a type of integer, each with its value.
    pub fn ends(&self, kind: &NcType) -> Vec<(f64, f32)> {
        let is_signed = match kind {
            NcType::Float | NcType::Double => return Vec::new(),
            _ => matches!(
                kind,
                NcType::Byte | NcType::Short | NcType::Int | NcType::Int64
            ),
        };
        let ends = integer_ends(
            kind.size().unwrap_or(1) * 8,
            is_signed != self.sign.is_some(),
        );
        ends.map(|end| (end, (end * self.scale + self.offset) as f32))
            .into()
    }

    pub fn unpack(&self, values: &mut [f64]) {
        for slot in values {
            let stored = self.sign.map_or(*slot, |sign| sign.reinterpret(*slot));
            let value = unpacked(stored, self.scale, self.offset);
            let is_missing = self.stored.refuses(stored) || self.unpacked.refuses(single(value));
            *slot = if is_missing { f64::NAN } else { value };
        }
    }
}

/// Each is compared with every cell.
const MAX_MARKERS: usize = 64;

#[inline]
fn single(number: f64) -> f64 {
    f64::from(number as f32)
}

/// A scale or an offset.
fn term(variable: &NcVariable, name: &str) -> Result<Option<f64>> {
    match (variable.get(name), &variable.numbers(name)[..]) {
        (None, _) => Ok(None),
        (_, &[number]) => Ok(Some(as_meant(number))),
        _ => anyhow::bail!("the {name} of {} is not one number", variable.name),
    }
}

/// What the library leaves in cells that were never written. Every byte is a value.
fn default_fill(kind: &NcType) -> Option<f64> {
    Some(match kind {
        NcType::Short => -32_767.0,
        NcType::UShort => 65_535.0,
        NcType::Int => -2_147_483_647.0,
        NcType::UInt => 4_294_967_295.0,
        NcType::Int64 => i64::MIN as f64,
        NcType::UInt64 => u64::MAX as f64,
        NcType::Float | NcType::Double => 9.969_209_968_386_869e36,
        _ => return None,
    })
}
