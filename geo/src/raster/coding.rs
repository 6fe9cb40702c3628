//! From the numbers that a file stores to the values that they stand for.

use anyhow::{Context, Result, ensure};

use crate::text::excerpt;

/// What a file says of its stored numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Coding {
    pub nodata: Option<f64>,
    pub scale: Option<f64>,
    pub offset: Option<f64>,
}

pub struct Decoder {
    /// The file's nodata, which is a stored number.
    stored: Nodata,
    /// The same, if the numbers are packed and it is a 32-bit integer.
    whole: Option<f64>,
    scale: f64,
    offset: f64,
}

impl Coding {
    /// Takes from `other` whatever this leaves unsaid. As in GDAL, scale and offset go together.
    pub fn or(self, other: Self) -> Self {
        let scaled = if self.scale.or(self.offset).is_some() {
            self
        } else {
            other
        };
        Self {
            nodata: self.nodata.or(other.nodata),
            ..scaled
        }
    }

    pub fn decoder(self) -> Result<Decoder> {
        let (scale, offset) = (self.scale.unwrap_or(1.0), self.offset.unwrap_or(0.0));
        // NaN would turn every cell into nodata, which for a hazard is "never reached".
        ensure!(
            scale.is_normal() && offset.is_finite(),
            "a scale of {scale} and an offset of {offset} leave its cells no values"
        );
        let is_whole = |it: &f64| it.fract() == 0.0 && it.abs() <= f64::from(u32::MAX);
        Ok(Decoder {
            whole: self.nodata.filter(is_whole).filter(|_| scale != 1.0),
            stored: Nodata::new(self.nodata.as_slice()),
            scale: as_meant(scale),
            offset: as_meant(offset),
        })
    }
}

/// A scale or an offset. One of 0.01 that was once in single precision means 0.01: taken as it is
/// stored, it would put a depth of 30 just under a threshold of 0.3.
pub(super) fn as_meant(term: f64) -> f64 {
    let single = term as f32;
    let was_single = (f64::from(single) / term - 1.0).abs() < 1e-14;
    let meant = single.to_string().parse().ok().filter(|_| was_single);
    meant.unwrap_or(term)
}

/// A stored number's value. Packing with an offset seldom keeps 0 exactly, though 0 is what tells a
/// wall, or no exit, from any other value. So what is as near to it as the packing allows is 0.
#[inline]
pub(super) fn unpacked(stored: f64, scale: f64, offset: f64) -> f64 {
    let value = stored * scale + offset;
    let rounding = (0.51 * scale.abs())
        .max(1e-6 * offset.abs())
        .min(1e-4 * offset.abs());
    if value.abs() < rounding { 0.0 } else { value }
}

/// Reads a nodata value, a scale or an offset.
pub fn term(name: &str, text: &str) -> Result<Option<f64>> {
    let number = text.trim().parse().ok().map(Some);
    number.with_context(|| format!("its {name} is {}, not a number", excerpt(text)))
}

impl Decoder {
    /// A stored number in single precision. Packing puts the least value next to nodata, and
    /// rounding must not make the two the same.
    #[inline]
    pub fn single(&self, stored: f64) -> f32 {
        let single = stored as f32;
        match self.whole {
            Some(nodata) if single == nodata as f32 && stored > nodata => single.next_up(),
            Some(nodata) if single == nodata as f32 && stored < nodata => single.next_down(),
            _ => single,
        }
    }

    /// Turns stored numbers into values, with NaN for nodata.
    #[inline]
    pub fn decode(&self, cells: &mut [f32]) {
        self.stored.blank(cells);
        for cell in cells {
            *cell = unpacked(f64::from(*cell), self.scale, self.offset) as f32;
        }
    }

    #[inline]
    pub fn value(&self, mut stored: f32) -> f32 {
        self.decode(std::slice::from_mut(&mut stored));
        stored
    }
}

/// The values that mean "no data". They are compared as float32, since a header's decimal
/// text, such as -3.4e38, often equals the cells only once both are rounded.
pub struct Nodata(Vec<f32>);

impl Nodata {
    pub fn new(values: &[f64]) -> Self {
        let rounded = values.iter().map(|&value| value as f32);
        // The ends of float32's range are often written with too few digits to round back.
        let extremes = rounded.clone().filter(|value| value.abs() >= 3.402e38);
        Self(
            rounded
                .chain(extremes.map(|value| f32::MAX.copysign(value)))
                .collect(),
        )
    }

    #[inline]
    pub fn blank(&self, cells: &mut [f32]) {
        for &nodata in &self.0 {
            for cell in &mut *cells {
                *cell = if *cell == nodata { f32::NAN } else { *cell };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scale_that_was_in_single_precision_reaches_its_threshold() {
        let coding = Coding {
            scale: Some(0.009_999_999_776_482_58),
            ..Coding::default()
        };
        assert_eq!(coding.decoder().unwrap().value(30.0), 0.3);
    }

    #[test]
    fn the_least_of_numbers_packed_in_32_bits_is_not_nodata() {
        let coding = Coding {
            nodata: Some(i32::MIN.into()),
            scale: Some(1440.0 / f64::from(u32::MAX - 1)),
            offset: Some(720.0),
        };
        let decoder = coding.decoder().unwrap();
        let value = |stored: i32| decoder.value(decoder.single(stored.into()));
        assert!(value(i32::MIN).is_nan());
        assert_eq!([value(i32::MIN + 1), value(i32::MAX)], [0.0, 1440.0]);
    }

    #[test]
    fn packing_keeps_zero() {
        for top in [1.0f32, 1.1, 1.3, 255.0] {
            // As NCO packs from 0 to the top, and as is often done by hand.
            for (stored, scale) in [(32_766.0, -top / 65_532.0), (-32_767.0, top / 65_535.0)] {
                let [scale, offset] = [scale, top / 2.0].map(f64::from);
                assert_eq!(unpacked(stored, scale, offset), 0.0);
                assert!(unpacked(stored - stored.signum(), scale, offset) > 0.0);
            }
        }
        assert_eq!(unpacked(100.0, 1.0, -99.75), 0.25);
    }

    #[test]
    fn an_offset_alone_overrules_the_scale_too() {
        let own = Coding {
            nodata: Some(9.0),
            scale: Some(0.01),
            offset: None,
        };
        let later = Coding {
            offset: Some(1.0),
            ..Coding::default()
        };
        assert_eq!(
            later.or(own),
            Coding {
                nodata: Some(9.0),
                ..later
            }
        );
        assert_eq!(Coding::default().or(own), own);
    }
}
