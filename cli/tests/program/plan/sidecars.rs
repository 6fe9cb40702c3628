//! The files that a GIS keeps beside a raster. Each expected value is what GDAL 3.10 reads.

use std::fs::File;

use tiff_core::{Tag, TagValue};
use tiff_writer::{ImageBuilder, TiffWriter};

use super::Site;

const FIRE: &str = "--walkable road.asc --exits edge --time-unit s --arrival";

fn road() -> Site {
    let site = Site::new();
    site.grid("road.asc", (1000.0, 1000.0), 10.0, "1 1 1 1");
    site
}

impl Site {
    /// One row of cells with no coordinates, and with 3 as nodata.
    fn row_tiff(&self, name: &str, cells: &[u8]) -> &Self {
        let image = ImageBuilder::new(cells.len() as u32, 1).sample_type::<u8>();
        let image = image.tag(Tag::new(42113, TagValue::Ascii("3".into())));
        let file = File::create(self.path(name)).unwrap();
        let mut writer = TiffWriter::new(file, Default::default()).unwrap();
        let image = writer.add_image(image.strips(1)).unwrap();
        writer.write_block(&image, 0, cells).unwrap();
        writer.finish().unwrap();
        self
    }

    fn aux(&self, raster: &str, dataset: &str, band: &str) -> &Self {
        let band = format!("<PAMRasterBand band=\"1\">\n{band}\n</PAMRasterBand>");
        let xml = format!("\u{feff}<?xml version='1.0'?><PAMDataset>{dataset}{band}</PAMDataset>");
        self.file(&format!("{raster}.aux.xml"), xml)
    }

    fn arrival(&self, raster: &str) -> String {
        self.plan(&format!("{FIRE} {raster}"));
        self.picture("arrival.tif")
    }
}

#[test]
fn aux_xml_gives_nodata_scale_and_offset() {
    let site = road();
    let band = "<NoDataValue>2.0E+00</NoDataValue><!-- <Scale>9</Scale> --><Scale>0.5</Scale>\
        <Offset>1</Offset><Metadata><MDI key='Scale'>7</MDI></Metadata>";
    site.row_tiff("fire.tif", &[1, 2, 3, 40])
        .aux("fire.tif", "", band);
    assert_eq!(site.arrival("fire.tif"), "1.5 inf 2.5 21");
    site.grid("fire.asc", (1000.0, 1000.0), 10.0, "1 2 _ 40")
        .aux("fire.asc", "", band);
    assert_eq!(site.arrival("fire.asc"), "1.5 2 inf 21");
    let loose = "<PAMRasterBand band='01'><scale>2</scale><Scale>9</Scale></PAMRasterBand>";
    site.file(
        "fire.tif.aux.xml",
        format!("<PAMDataset>{loose}</PAMDataset>"),
    );
    assert_eq!(site.arrival("fire.tif"), "2 4 inf 80");
    site.file("fire.tif.aux.xml", "<PAMDataset/>");
    assert_eq!(site.arrival("fire.tif"), "1 2 inf 40");
}

#[test]
fn aux_xml_places_a_raster_and_names_its_system() {
    let site = road();
    let place = "<SRS>EPSG:32613</SRS><GeoTransform> 1.01e3, 10, 0, 1010, 0, -10</GeoTransform>";
    site.row_tiff("fire.tif", &[5, 6, 7, 8])
        .aux("fire.tif", place, "");
    assert_eq!(site.arrival("fire.tif"), "_ 5 6 7");
    site.file("road.prj", "EPSG:32612");
    site.refuses(
        &format!("{FIRE} fire.tif"),
        &["fire.tif", "does not overlap"],
    );
}

#[test]
fn aux_xml_that_cannot_be_understood_is_not_passed_over() {
    let site = road();
    site.row_tiff("fire.tif", &[5, 6, 7, 8]);
    for (band, words) in [
        ("<Scale>half</Scale>", "not a number"),
        ("<Scale>nan</Scale>", "no values"),
        ("<Scale>2", "damaged"),
    ] {
        site.aux("fire.tif", "", band)
            .refuses(&format!("{FIRE} fire.tif"), &["fire.tif", words]);
    }
}

#[test]
fn what_a_mask_file_hides_is_not_walked() {
    let site = road();
    site.file("floor.pgm", "P2 4 1 1 1 1 1 1");
    for ground in ["road.asc", "floor.pgm --cell-size 1"] {
        let name = ground.split(' ').next().unwrap();
        let (mask, flags) = (
            format!("{name}.msk"),
            format!("--exits edge --walkable {ground}"),
        );
        site.row_tiff(&mask, &[255, 0, 255, 255]).plan(&flags);
        assert_eq!(site.picture("status.tif"), "4 0 4 4");
        site.row_tiff(&mask, &[255, 0])
            .refuses(&flags, &[&mask, "2 x 1"]);
    }
}

#[test]
fn a_world_file_places_only_its_own_image() {
    let site = road();
    site.row_tiff("fire.tif", &[5, 6, 7, 8]);
    let world = "10,0\r\n0\r\n0\r\n-10\r\n1015\r\n1005\r\n";
    assert_eq!(site.file("fire.pgw", world).arrival("fire.tif"), "5 6 7 8");
    assert_eq!(site.file("fire.TIFW", world).arrival("fire.tif"), "_ 5 6 7");
}

#[test]
fn an_images_world_file_overrules_its_aux_xml() {
    let site = Site::new();
    let place = "<GeoTransform>1000, 10, 0, 1010, 0, -10</GeoTransform>";
    site.file("floor.pgm", "P2 4 1 255 255 255 255 255")
        .aux("floor.pgm", place, "");
    let flags = "--walkable floor.pgm --crs local --speed 1";
    site.plan(&format!("{flags} --from 1005,1005 --exits 1035,1005"));
    assert_eq!(site.column("escape_s"), "30.000");
    site.file("floor.wld", "20 0 0 -20 1010 1000");
    site.plan(&format!("{flags} --from 1010,1000 --exits 1070,1000"));
    assert_eq!(site.column("escape_s"), "60.000");
}
