//! GeoTIFFs with several bands or pages, as GDAL writes them: see `data/make_tiffs.py`.

mod common;

use common::{cells, picture, refuses, source};
use headstart_geo::raster::Along;

#[test]
fn bands_are_slices_as_they_come_but_runs_only_if_all_are_asked_for() {
    let members = |name, along| source(name).members(along).map_err(|it| it.to_string());
    assert!(
        members("pages.tif", Along::Runs)
            .unwrap_err()
            .contains("FILE:*")
    );
    assert_eq!(members("pages.tif:*", Along::Runs).unwrap().len(), 2);
    assert_eq!(members("alpha.tif", Along::Time).unwrap().len(), 1);
    assert!(
        members("four_bytes.tif", Along::Time)
            .unwrap_err()
            .contains("alpha")
    );
    let slices = members("bands_pixel.tif", Along::Time).unwrap();
    for slice in slices.iter().rev() {
        assert_eq!(picture(&slice.layer), picture(&slice.layer.name().into()));
    }
    assert_eq!(picture(&slices[1].layer), "200 201 202 203 204 205");
}

#[test]
fn a_band_is_picked_by_name_or_number_and_has_its_own_scale_and_unit() {
    for file in ["bands_pixel.tif", "bands_band.tif"] {
        let band = |name: &str| format!("{file}:{name}");
        assert_eq!(cells(&band("Flame & heat")), "100 101 102 103 104 105");
        assert_eq!(cells(&band("arrival time")), "200 201 202 203 204 205");
        assert_eq!(cells(&band("3")), "150 150.5 151 151.5 152 152.5");
        let unit = source(&band("2")).raster(&[]).unwrap().unit;
        assert_eq!(unit.as_deref(), Some("min"));
        refuses(file, r#""Arrival Time" (2), "Rate" (3)"#);
        refuses(&band("4"), "no band");
    }
}

#[test]
fn no_page_is_dropped_but_overviews_and_masks_are_not_pages() {
    refuses("pages.tif", "2 pages");
    assert_eq!(cells("pages.tif:1"), "_ 101 102 103 104 105");
    assert_eq!(cells("pages.tif:2"), "200 201 202 203 204 _");
    assert_eq!(cells("overviews.tif"), "100 101 _ 103 104 105");
}

#[test]
fn an_alpha_band_is_a_mask() {
    assert_eq!(cells("alpha.tif"), "100 _ 102 103 104 105");
    assert_eq!(cells("four_bytes.tif:2"), "_ 7 8 9 10 11");
    assert_eq!(cells("four_bytes.tif:4"), "0 1 2 3 4 5");
    let raster = source("four_bytes.tif:2").raster(&[]).unwrap();
    assert!(raster.stored.is_colour && raster.warning.unwrap().contains("alpha"));
}

#[test]
fn lerc_is_read_only_where_its_byte_order_is_sure() {
    assert_eq!(cells("lerc_little.tif"), "100 101 102 103 104 105");
    refuses(
        "lerc_big.tif:1",
        "DEFLATE tests/data/lerc_big.tif tests/data/lerc_big_",
    );
}
