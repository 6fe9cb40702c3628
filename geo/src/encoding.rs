//! Turns bytes into text. The libraries choose and convert; nothing here looks at a byte.

use std::borrow::Cow;
use std::fmt;
use std::io::Read;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use oem_cp::code_table::DECODING_TABLE_CP_MAP;

/// The detector is slow, so it sees only this much past a file's first stretch of ASCII.
const SAMPLE_BYTES: usize = 64 << 10;

/// With a western domain, the detector takes all Latin text for Windows-1252. A few accents are
/// too little to tell that from its neighbours.
const WESTERN: &[u8] = b"fr";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Encoding(Family);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Family {
    Web(&'static encoding_rs::Encoding),
    /// The code pages that dBASE used, and browsers never did.
    Dos(u16),
}

impl Encoding {
    pub const UTF_8: Self = Self(Family::Web(encoding_rs::UTF_8));
    pub const WINDOWS_1252: Self = Self(Family::Web(encoding_rs::WINDOWS_1252));

    /// By a name such as `Shift_JIS`, or as a `.cpg` file has it: `CP932`, `ANSI 1251`, `88592`.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.trim().to_ascii_lowercase();
        let web = |label: &str| {
            let found = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
            found.map(|found| Self(Family::Web(found)))
        };
        let number = name.trim_start_matches(|symbol: char| !symbol.is_ascii_digit());
        let prefix = name[..name.len() - number.len()].trim_end_matches([' ', '-', '_']);
        let is_code_page = ["", "cp", "ansi", "oem", "ibm", "ms", "windows"].contains(&prefix);
        web(&name)
            .or_else(|| web(&name.replace('_', "-")))
            .or_else(|| web(&name.replace(['-', '_', ' '], "")))
            .or_else(|| web(&format!("iso{}", name.replace(['-', '_'], ""))))
            .or_else(|| Self::of_code_page(number.parse().ok().filter(|_| is_code_page)?))
    }

    pub fn of_code_page(number: u16) -> Option<Self> {
        let web = codepage::to_encoding_no_replacement(number).map(Family::Web);
        let dos = DECODING_TABLE_CP_MAP.contains_key(&number);
        web.or(dos.then_some(Family::Dos(number))).map(Self)
    }

    /// The likeliest encoding of text that declares none.
    pub fn detect(bytes: &[u8]) -> Self {
        let start = encoding_rs::Encoding::ascii_valid_up_to(bytes);
        let end = bytes.len().min(start + SAMPLE_BYTES);
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes[..end], end == bytes.len());
        let guess = detector.guess(Some(WESTERN), Utf8Detection::Allow);
        let marked = encoding_rs::Encoding::for_bom(bytes);
        Self(Family::Web(marked.map_or(guess, |(marked, _)| marked)))
    }

    /// A byte-order mark overrules the encoding. Bytes that mean nothing become U+FFFD.
    pub fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        match self.0 {
            Family::Web(encoding) => encoding.decode(bytes).0,
            Family::Dos(page) => DECODING_TABLE_CP_MAP[&page]
                .decode_string_lossy(bytes)
                .into(),
        }
    }

    /// What to tell someone whose file was taken to be in this, unless it is the usual thing.
    /// No western name of a column is all accents and signs.
    pub(crate) fn warning_if_guessed(self, columns: &[String]) -> Option<String> {
        let is_unicode =
            matches!(self.0, Family::Web(it) if it.output_encoding() == encoding_rs::UTF_8);
        let is_garbled =
            |name: &String| name.chars().count() > 1 && !name.chars().any(|it| it.is_ascii());
        let is_western = self == Self::WINDOWS_1252 && !columns.iter().any(is_garbled);
        (!is_unicode && !is_western).then(|| {
            format!("it states no encoding, and seems to be in {self}; if its text looks wrong, give --encoding")
        })
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Family::Web(encoding) => f.write_str(encoding.name()),
            Family::Dos(page) => write!(f, "CP{page}"),
        }
    }
}

impl serde::Serialize for Encoding {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// UTF-8 without a byte-order mark, for a file of numbers that is too large to hold.
pub(crate) fn stream(source: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(source)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_pages_are_known_as_gis_programs_name_them() {
        let cases: [(&str, &[u8], &str); 5] = [
            (
                "CP932|932|SJIS|shift-jis|ANSI 932",
                b"\x94\xf0\x93\xef",
                "避難",
            ),
            ("1251|ANSI 1251|windows_1251\r\n", b"\xc4\xee\xec", "Дом"),
            ("88592|8859-2|ISO-8859-2|latin-2", b"\xa3\xf3d\xbc", "Łódź"),
            ("850|OEM 850|cp437|IBM850", b"M\x81ller", "Müller"),
            ("UTF-8|utf8|65001|utf_8", b"Zo\xc3\xab", "Zoë"),
        ];
        for (names, bytes, text) in cases {
            for name in names.split('|') {
                assert_eq!(Encoding::named(name).expect(name).decode(bytes), text);
            }
        }
        assert!(["", "OEM", "x1251", "9"].map(Encoding::named) == [None; 4]);
    }

    #[test]
    fn western_text_is_detected_however_few_its_accents() {
        let names = "Zoë|Muñoz|São João|Åse Ødegård|Straße|l’école|Þórður|5 m²|12°|€5|1\u{a0}200|é|À|Città|“Hall”|ÉCOLE ÉLÉMENTAIRE|Hämeenkylä|Nº 5|Ñ";
        for name in names.split('|').chain([names]) {
            let text = format!("x,y,name\r\n1,2,{name}\r\n");
            for bytes in [
                encoding_rs::WINDOWS_1252.encode(&text).0,
                text.as_bytes().into(),
            ] {
                assert_eq!(crate::text::decode(&bytes), text);
            }
        }
    }
}
