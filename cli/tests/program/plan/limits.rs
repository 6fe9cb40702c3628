//! Oversized headers, deep nesting and decompression bombs, under a cap on memory and time.

use std::fs::File;
use std::io::Write;

use super::Site;
use crate::limits::{CAPS, assert_refused, under};

const NONE: u32 = 1;
const LZW: u32 = 5;
const DEFLATE: u32 = 8;
const PACKBITS: u32 = 32773;
const LERC: u32 = 34887;
const ZSTD: u32 = 50000;

const ASCII_PLACE: &str = "xllcorner 0 yllcorner 0 cellsize 1\n";

impl Site {
    #[track_caller]
    fn refuses_ground(&self, name: &str, words: &str) {
        let plan = self.command(&format!("--walkable {name} --exits edge --cell-size 1"));
        assert_refused(&under(CAPS, &plan), words);
    }
}

#[track_caller]
fn refuses(name: &str, content: impl AsRef<[u8]>, words: &str) {
    Site::new().file(name, content).refuses_ground(name, words);
}

#[test]
fn a_netcdf_header_is_not_taken_at_its_word() {
    let sample = |name| std::fs::read(format!("../geo/tests/data/{name}")).unwrap();
    refuses("empty.nc", sample("bomb.nc"), "over the limit");
    refuses("loop.nc", sample("loop.nc"), "linked from two places");
    refuses("swollen.nc", sample("swollen.nc"), "expected 24 bytes");
    // These are the counts of the records and of the dimensions.
    for (at, words) in [(4, "cut short"), (12, "damaged")] {
        let mut bytes = sample("steps3.nc");
        bytes[at..at + 4].copy_from_slice(&0x7fff_0000u32.to_be_bytes());
        Site::new()
            .file("long.nc", bytes)
            .refuses_ground("long.nc:h:1", words);
    }
}

/// A square image of bytes in one strip. Each tag is a code, a count and a value or an offset,
/// and replaces any of the same code.
fn tiff(side: u32, compression: u32, strip: &[u8], tags: &[(u16, u32, u32)]) -> Vec<u8> {
    let length = strip.len() as u32;
    let usual = [
        (256, side),
        (257, side),
        (258, 8),
        (259, compression),
        (262, 1),
        (273, 8),
        (279, length),
    ];
    let all = usual
        .iter()
        .map(|&(code, value)| (code, 1, value))
        .chain(tags.iter().copied());
    let all: std::collections::BTreeMap<_, _> = all.map(|tag| (tag.0, tag)).collect();
    let mut bytes = [b"II*\0", &(8 + length).to_le_bytes(), strip].concat();
    bytes.extend((all.len() as u16).to_le_bytes());
    for (code, count, value) in all.into_values() {
        let kind: u16 = if [258, 259, 262, 339].contains(&code) {
            3
        } else {
            4
        };
        bytes.extend([code, kind].map(u16::to_le_bytes).concat());
        bytes.extend([count, value].map(u32::to_le_bytes).concat());
    }
    [bytes, vec![0; 4]].concat()
}

fn png(side: u32, chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, side, side)
        .write_header()
        .unwrap();
    for (kind, data) in chunks {
        writer
            .write_chunk(png::chunk::ChunkType(**kind), data)
            .unwrap();
    }
    drop(writer);
    bytes
}

/// The start of a zlib stream that holds so many mebibytes of zeros.
fn deflated_zeros(mebibytes: usize) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    let [first, next] = [(); 2].map(|()| {
        encoder.write_all(&vec![0; 1 << 20]).unwrap();
        encoder.flush().unwrap();
        std::mem::take(encoder.get_mut())
    });
    [first, next.repeat(mebibytes - 1)].concat()
}

/// LZW in which each code stands for one more zero than the last.
fn lzw_zeros(rounds: usize) -> Vec<u8> {
    let mut bits = Vec::new();
    for round in 0..rounds {
        let clear = (256, if round == 0 { 9 } else { 12 });
        let growing = (258..4093u32).map(|code| (code, (code + 1).ilog2() + 1));
        for (code, width) in [clear, (0, 9)].into_iter().chain(growing) {
            bits.extend((0..width).rev().map(|bit| (code >> bit & 1) as u8));
        }
    }
    let byte = |bits: &[u8]| bits.iter().fold(0, |byte, bit| byte << 1 | bit);
    bits.chunks_exact(8).map(byte).collect()
}

/// The start of a zstd frame whose blocks each repeat a zero 128 Ki times.
fn zstd_zeros(window_log: u8, blocks: usize) -> Vec<u8> {
    let head = [0x28, 0xb5, 0x2f, 0xfd, 0, (window_log - 10) << 3];
    [&head[..], &[2, 0, 0x10, 0].repeat(blocks)].concat()
}

/// A LERC 2 blob of version 2, for a square of bytes that are all 1.
fn lerc_ones(side: u32) -> Vec<u8> {
    let counts = [2, side, side, side * side, 8, 62, 1].map(u32::to_le_bytes);
    let range = [0.5, 1.0, 1.0].map(f64::to_le_bytes);
    [&b"Lerc2 "[..], &counts.concat(), &range.concat(), &[0; 4]].concat()
}

#[test]
fn a_header_over_the_limit_is_refused() {
    let over = "cells is over the limit of 400 million";
    refuses(
        "a.asc",
        format!("ncols 20001 nrows 20000 {ASCII_PLACE}"),
        over,
    );
    refuses(
        "a.map",
        "type octile\nheight 4000000000\nwidth 4000000000\nmap\n",
        over,
    );
    refuses("a.pgm", "P5 4294967295 4294967295 255\n", over);
    refuses("a.png", png(100_000, &[(b"IDAT", b"x")]), over);
    refuses("a.tif", tiff(u32::MAX, NONE, b"x", &[]), over);
}

#[test]
fn a_header_takes_no_memory_that_its_file_cannot_fill() {
    refuses(
        "a.asc",
        format!("ncols 20000 nrows 20000 {ASCII_PLACE}1"),
        "cut short",
    );
    refuses(
        "a.map",
        "type octile\nheight 20000\nwidth 20000\nmap\n.",
        "has 1 cells",
    );
    refuses("a.pgm", "P5 20000 20000 255\nx", "cut short");
    refuses("a.png", png(20_000, &[(b"IDAT", b"x")]), "cannot hold");
    for compression in [NONE, LZW, DEFLATE, PACKBITS, ZSTD] {
        refuses("a.tif", tiff(20_000, compression, b"x", &[]), "cannot hold");
    }
    refuses(
        "a.tif",
        tiff(1, NONE, b"x", &[(273, 30_000_000, 8)]),
        "damaged",
    );
    let tiles = |width| [(322, 1, width), (323, 1, 16), (324, 1, 8), (325, 1, 1)];
    refuses(
        "a.tif",
        tiff(1, DEFLATE, b"x", &tiles(1 << 30)),
        "blocks of",
    );
    refuses(
        "a.tif",
        tiff(1000, DEFLATE, b"x", &tiles(1 << 20)),
        "blocks of",
    );
}

#[test]
fn a_shapefile_takes_no_memory_for_the_counts_that_it_claims() {
    let shp = |kind: u32, counts: [u32; 2]| {
        let big = [9994, 0, 0, 0, 0, 0, 78].map(u32::to_be_bytes).concat();
        let little = [1000, kind].map(u32::to_le_bytes).concat();
        let record = [
            [1, 24].map(u32::to_be_bytes).concat(),
            kind.to_le_bytes().to_vec(),
        ]
        .concat();
        [
            big,
            little,
            vec![0; 64],
            record,
            vec![0; 32],
            counts.map(u32::to_le_bytes).concat(),
            vec![0; 4],
        ]
        .concat()
    };
    for (kind, counts) in [(8, [1 << 30, 0]), (3, [1 << 30, 0]), (5, [1, 1 << 30])] {
        refuses(
            "a.shp",
            shp(kind, counts),
            "feature 1: the shapefile is damaged",
        );
    }
    let dbf = [
        &[3, 0, 0, 0, 255, 255, 255, 255, 33, 0, 255, 255][..],
        &[0; 21],
    ]
    .concat();
    let site = Site::new();
    site.file("a.shp", shp(0, [0, 0])).file("a.dbf", dbf);
    site.refuses_ground("a.shp", "its .dbf: the table is damaged");
}

#[test]
fn a_block_is_not_unpacked_past_its_size() {
    // Each but PackBits holds 300 MB or more. The image is large enough to be allowed its bytes.
    for (compression, bomb) in [
        (DEFLATE, deflated_zeros(300)),
        (LZW, lzw_zeros(45)),
        (PACKBITS, [129, 0].repeat(100_000)),
        (ZSTD, zstd_zeros(17, 3000)),
    ] {
        refuses(
            "a.tif",
            tiff(400, compression, &bomb, &[]),
            "longer than its rows",
        );
    }
    refuses(
        "a.tif",
        tiff(400, ZSTD, &zstd_zeros(40, 3000), &[]),
        "damaged",
    );
    refuses("a.tif", tiff(400, LERC, &lerc_ones(40_000), &[]), "damaged");
    refuses("a.zip", b"PK\x03\x04", "unpack it");
    refuses("a.asc.gz", b"\x1f\x8b\x08", "unpack it");
}

#[test]
fn a_pngs_notes_and_surplus_pixels_are_not_kept() {
    let note = [b"note\0\0", &deflated_zeros(300)[..]].concat();
    let white = b"\x78\x01\x01\x02\x00\xfd\xff\x00\xff\x01\x01\x01\x00";
    let site = Site::new();
    site.file(
        "a.png",
        png(1, &[(b"iCCP", &note), (b"zTXt", &note), (b"IDAT", white)]),
    );
    let ran = under(
        CAPS,
        &site.command("--walkable a.png --exits edge --cell-size 1"),
    );
    assert_eq!(ran.status, 0, "{ran:?}");
    let black = png(400, &[(b"IDAT", &deflated_zeros(300))]);
    refuses("a.png", black, "no cell is walkable");
}

#[test]
fn a_sound_file_that_memory_cannot_hold_is_an_error_and_no_abort() {
    let site = Site::new();
    site.file("a.tif", tiff(4, LERC, &lerc_ones(4), &[]));
    site.plan("--walkable a.tif --exits edge --cell-size 1");
    refuses(
        "a.tif",
        tiff(20_000, LERC, &lerc_ones(20_000), &[]),
        "out of memory",
    );
}

#[test]
fn a_sound_tiff_of_a_kind_that_is_not_read_is_not_called_damaged() {
    let floats = |bits, format| tiff(1, NONE, &[0; 8], &[(258, 1, bits), (339, 1, format)]);
    for file in [floats(16, 3), floats(64, 6), tiff(1, 34925, b"x", &[])] {
        refuses(
            "a.tif",
            file,
            "is not read; convert it with: gdal_translate",
        );
    }
}

#[test]
fn no_conversion_is_advised_that_keeps_damage_or_turns_a_scan_over() {
    for (code, words) in [
        (7, "save the original"),
        (50001, "save the original"),
        (4, "if it is not a floor plan"),
    ] {
        refuses("a.tif", tiff(1, code, b"x", &[]), words);
    }
    refuses("a.jpg", vec![0xff, 0xd8, 0xff, 0], "save the original");
}

#[test]
fn deep_nesting_is_refused() {
    let collection = r#"{"type": "GeometryCollection", "geometries": ["#;
    for opening in [
        collection,
        r#"{"type": "Feature", "properties": {"a": "#,
        r#"{"coordinates": [[["#,
    ] {
        refuses("a.json", opening.repeat(50_000), "not valid GeoJSON");
    }
    refuses(
        "a.json",
        collection.repeat(200) + &"]}".repeat(200),
        "recursion limit",
    );
    for opening in ["- ", "? ", "["] {
        refuses("a.yaml", opening.repeat(200), "nests over 32 deep");
    }
    refuses("a.yaml", "- ".repeat(16_000), "nests over 32 deep");
    let doubling = (0..99).map(|at| format!("k{at}: &a{} [*a{at}, *a{at}]\n", at + 1));
    refuses(
        "a.yaml",
        format!("k: &a0 x\n{}", doubling.collect::<String>()),
        "over 8 aliases",
    );
    // A bracket in a name closes nothing.
    for opening in ["A[", "A[\")\","] {
        let (wkt, site) = (opening.repeat(100_000), Site::new());
        let crs = serde_json::json!({"type": "FeatureCollection", "features": [], "crs": {"properties": {"name": wkt}}});
        refuses("a.json", crs.to_string(), "nests over 32 deep");
        site.file("a.pgm", "P2 1 1 1 1")
            .file("a.prj", &wkt[..30_000]);
        site.refuses_ground("a.pgm", "nests over 32 deep");
    }
    let site = Site::new();
    site.file("a.pgm", "P2 1 1 1 1")
        .file("a.pgm.aux.xml", "<PAMDataset>".repeat(100_000));
    site.refuses_ground("a.pgm", "the XML is damaged");
}

#[test]
fn short_rows_are_not_padded_into_a_huge_table() {
    let header: String = (0..16_000).map(|at| format!(",c{at}")).collect();
    refuses(
        "a.csv",
        format!("x,y{header}\n{}", "1,2\n".repeat(6000)),
        "over the limit",
    );
    refuses(
        "a.csv",
        format!("x,y\n1,2{}\n", ",".repeat(20_000)),
        "over 16384 cells",
    );
    let feature = |at| serde_json::json!({"type": "Feature", "geometry": null, "properties": {format!("c{at}"): 1}});
    let features: Vec<_> = (0..9000).map(feature).collect();
    let all = serde_json::json!({"type": "FeatureCollection", "features": features});
    refuses("a.json", all.to_string(), "over the limit");
}

#[test]
fn a_file_over_its_formats_limit_is_not_read() {
    let site = Site::new();
    let swell = |name, start: String| {
        let mut file = File::create(site.path(name)).unwrap();
        file.write_all(start.as_bytes()).unwrap();
        file.set_len(1 << 31).unwrap();
    };
    for (name, limit) in [
        ("a.csv", "1 GiB"),
        ("a.json", "1 GiB"),
        ("a.txt", "1 GiB"),
        ("a.yaml", "32 KiB"),
    ] {
        swell(name, ".".repeat(5000));
        site.refuses_ground(name, limit);
    }
    swell("a.asc", format!("ncols 2 nrows 2 {ASCII_PLACE}{:5000}", ""));
    site.refuses_ground("a.asc", "is not a number");
    site.file("b.pgm", "P2 1 1 1 1");
    swell("b.prj", String::new());
    site.refuses_ground("b.pgm", "32 KiB");
    let map = "image: /dev/zero\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 1\nfree_thresh: 1";
    refuses("a.yaml", map, "not a file");
}

#[test]
fn an_archive_that_would_swell_is_refused_whatever_size_it_states() {
    const SIZE: u32 = 20 << 20;
    for name in ["a.shp", "xl/workbook.xml"] {
        let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        zip.start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(&vec![0; SIZE as usize]).unwrap();
        let mut bomb = zip.finish().unwrap().into_inner();
        refuses("a.zip", &bomb, "over the limit");
        for at in Vec::from_iter(memchr::memmem::find_iter(&bomb, &SIZE.to_le_bytes())) {
            bomb[at..at + 4].copy_from_slice(&100u32.to_le_bytes());
        }
        refuses("a.zip", &bomb, name);
    }
}
