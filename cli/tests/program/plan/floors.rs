//! Floor plans: images, ROS maps and text.

use serde_json::json;

use super::Site;

/// A PGM of these rows, where `#` is black, `?` is the grey of the unknown, and `.` is white.
fn pgm(rows: &[&str]) -> Vec<u8> {
    let head = format!("P5\n# a floor\n{} {}\n255\n", rows[0].len(), rows.len());
    let grey = |symbol| match symbol {
        b'#' => 0,
        b'!' => 50,
        b'r' => 85,
        b'+' => 150,
        b'?' => 205,
        b'-' => 224,
        _ => 254,
    };
    head.bytes()
        .chain(rows.concat().bytes().map(grey))
        .collect()
}

#[test]
fn a_ros_map_starts_at_its_lower_left_and_its_unknown_grey_is_not_walked() {
    let site = Site::new();
    site.file("map.pgm", pgm(&["#..", ".?."]));
    site.file("map.yaml", "image: map.pgm\nresolution: 0.5\norigin: [-1, -2, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.25\n");
    let ran = site.plan(
        "--walkable map.yaml --speed 1 --exits 0.25,-1.75 --from -0.25,-1.25 --from -0.75,-1.75",
    );
    assert_eq!(site.column("escape_s"), "1.000 _");
    assert!(ran.err.contains("\"unknown\" grey"));
}

#[test]
fn an_open_door_lets_both_people_and_the_hazard_through() {
    let site = Site::new();
    site.file("floor.pgm", pgm(&["..#.."]))
        .features("door.json", &[("Point", json!([2, 0]), json!({}))]);
    let flags = "--walkable floor.pgm --speed 4m/s --ignite 0,0 --spread 1 --spread-unit m/s --indoors --exits 4,0 --from 1,0";
    site.refuses(flags, &["floor.pgm", "--cell-size"]);
    assert!(
        site.plan(&format!("{flags} --cell-size 2"))
            .err
            .contains("--open")
    );
    assert_eq!(
        [site.column("status"), site.picture("arrival.tif")],
        ["no_route", "0 2 inf inf inf"]
    );
    assert_eq!(
        site.plan(&format!("{flags} --cell-size 2 --open door.json"))
            .err,
        ""
    );
    assert_eq!(
        [site.column("escape_s"), site.picture("arrival.tif")],
        ["1.500", "0 2 4 6 8"]
    );
}

#[test]
fn a_gap_narrower_than_the_body_stops_people_but_not_the_hazard() {
    let site = Site::new();
    site.file(
        "floor.pgm",
        pgm(&[
            ".....#.....",
            "...........",
            "...........",
            "...........",
            ".....#.....",
        ]),
    );
    let flags = "--walkable floor.pgm --cell-size 0.1 --ignite 0,2 --spread 0.1 --spread-unit m/s --indoors --exits 10,2 --from 2,2";
    site.plan(&format!("{flags} --body 0.3"));
    assert_eq!(site.column("status"), "escapes");
    let arrival = site.picture("arrival.tif");
    site.plan(&format!("{flags} --body 0.31"));
    assert_eq!(
        [site.column("status"), site.picture("arrival.tif")],
        ["no_route", &arrival]
    );
}

#[test]
fn the_edge_of_a_raster_narrows_a_gap_like_a_wall() {
    let site = Site::new();
    let (room, wall) = (".............", "......#......");
    let closure = json!([[[5.9, 2.9], [6.1, 2.9], [6.1, 9], [5.9, 9], [5.9, 2.9]]]);
    site.features("closed.json", &[("Polygon", closure, json!({}))]);
    for (below, closed) in [(wall, ""), (room, "--closed closed.json")] {
        site.file(
            "floor.pgm",
            pgm(&[[room; 3], [below; 3], [below; 3]].concat()),
        );
        for (body, status) in [(0.3, "escapes"), (0.31, "no_route")] {
            let ground = format!("--walkable floor.pgm --cell-size 0.1 --body {body} {closed}");
            site.plan(&format!("{ground} --exits 12,4 --from 0,4"));
            assert_eq!(site.column("status"), status, "{ground}");
            assert_eq!(site.column("snap_m"), "0");
        }
    }
}

#[test]
fn nobody_is_snapped_through_a_narrow_gap_at_the_edge_of_a_raster() {
    let site = Site::new();
    let room = "............";
    // A passage along the edge, and a door in it. Both are 0.4 m wide.
    for (top, depth, x) in [("....########", 4, 1), ("####....####", 2, 5)] {
        site.file(
            "floor.pgm",
            pgm(&[vec![top; depth], vec![room; 12]].concat()),
        );
        let ground = |body| format!("--walkable floor.pgm --cell-size 0.1 --body {body}");
        for (body, status) in [(0.3, "escapes"), (0.7, "off_map")] {
            site.plan(&format!("{} --exits 6,10 --from {x},0", ground(body)));
            assert_eq!(site.column("status"), status, "{top}");
        }
        let exit_in_gap = format!("{} --exits {x},0 --from 6,10", ground(0.7));
        site.refuses(&exit_in_gap, &["narrower than --body"]);
    }
}

#[test]
fn an_exit_in_a_shallow_door_that_is_too_narrow_is_refused() {
    let site = Site::new();
    let (wall, door, room) = ("##############", "####.....#####", "..............");
    site.file(
        "floor.pgm",
        pgm(&[&[wall, door, door][..], &[room; 12]].concat()),
    );
    // Its end is in the room, beside the doorpost.
    site.features(
        "door.json",
        &[("LineString", json!([[4, 1], [9, 3]]), json!({}))],
    );
    for exit in ["6,1", "door.json"] {
        let study = format!("--walkable floor.pgm --cell-size 0.1 --exits {exit} --from 6,9");
        site.plan(&format!("{study} --body 0.5"));
        assert_eq!(site.column("status"), "escapes");
        site.refuses(&format!("{study} --body 0.8"), &["narrower than --body"]);
    }
}

#[test]
fn a_body_reaches_no_exit_through_the_wall_beside_a_door() {
    let site = Site::new();
    let polygon = |[left, low, right, top]: [f64; 4]| {
        let ring = json!([[
            [left, low],
            [right, low],
            [right, top],
            [left, top],
            [left, low]
        ]]);
        ("Polygon", ring, json!({}))
    };
    let study = "--walkable hall.json --crs local --cell-size 0.05 --from 2,2";
    for wall in [0.1, 0.3] {
        let (hall, door) = ([0.0, 0.0, 4.0, 4.0], [-wall, 1.65, 0.0, 2.35]);
        site.features("hall.json", &[hall, door].map(polygon));
        site.features("landing.json", &[polygon([-0.9, 1.0, -wall, 3.0])]);
        site.plan(&format!("{study} --exits landing.json --body 0.5"));
        assert_eq!(site.column("status"), "escapes");
        for exit in ["landing.json", "-0.35,3.2"] {
            let flags = format!("{study} --exits {exit} --body 0.9");
            site.refuses(&flags, &["narrower than --body"]);
        }
    }
}

#[test]
fn an_exit_in_a_splayed_door_is_doubted_and_one_by_a_wall_is_not() {
    let site = Site::new();
    let splay = ["#####....#####", "####......####", "###........###"];
    let (wall, room) = (["##############"], [".............."; 12]);
    site.file(
        "floor.pgm",
        pgm(&[&wall[..], &splay, &room, &wall].concat()),
    );
    for (exit, is_doubted) in [("6,1", true), ("6,15", false)] {
        let study = "--walkable floor.pgm --cell-size 0.1 --body 0.8 --from 6,9";
        let warnings = site.plan(&format!("{study} --exits {exit}")).err;
        assert_eq!(warnings.contains("a recess"), is_doubted, "{warnings}");
    }
}

#[test]
fn a_plain_map_brings_its_own_people_fire_and_exits() {
    let site = Site::new();
    site.file("maze.txt", "######\r\nF.J.JE\r\n######\r\n");
    site.refuses("--walkable maze.txt", &["--spread"]);
    site.plan("--walkable maze.txt --speed 0.5 --spread 1 --spread-unit m/s --indoors");
    assert_eq!(site.column("deadline_s"), "-1.000 3.000");
    assert_eq!(site.column("status"), "too_late escapes");
}

#[test]
fn exit_cells_that_touch_are_one_exit() {
    let site = Site::new();
    site.file("hall.txt", "EE###E\nJJ..JJ\n")
        .plan("--walkable hall.txt");
    assert_eq!(site.column("exit"), "1 1 2 2");
    assert_eq!(site.picture("flow.tif"), "1 1 _ _ _ 2 / 1 1 0 0 1 2");
}

#[test]
fn no_walk_to_or_from_the_floor_squeezes_through_a_narrow_door() {
    let site = Site::new();
    let mut rows = [".........#"; 11];
    rows[4..7].fill("..........");
    (rows[0], rows[10]) = ("##########", "##########");
    let across = ("LineString", json!([[9, 3], [9, 7]]), json!({}));
    site.file("floor.pgm", pgm(&rows))
        .features("door.json", &[across]);
    let room = "--walkable floor.pgm --cell-size 0.1 --snap 1";
    for exit in ["9,5", "10.4,5", "door.json"] {
        let flags = format!("{room} --exits {exit} --from 3,5");
        site.plan(&format!("{flags} --body 0.3"));
        assert_eq!(site.column("status"), "escapes");
        site.refuses(&format!("{flags} --body 0.5"), &["narrower than --body"]);
    }
    // In a corner, beside a wall, and beyond the door.
    site.plan(&format!(
        "{room} --body 0.5 --exits 0,5 --from 8,1 --from 4,9 --from 10.4,5"
    ));
    assert_eq!(site.column("status"), "escapes escapes off_map");
}

#[test]
fn a_drawn_fire_is_not_ignored_for_another_hazard() {
    let site = Site::new();
    site.file("maze.txt", "F.JE\n")
        .grid("smoke.asc", (0.0, 0.0), 1.0, "9 _ _ _");
    site.refuses(
        "--walkable maze.txt --arrival smoke.asc --time-unit s",
        &["fire (F)"],
    );
}

#[test]
fn a_shut_room_that_counts_as_an_exit_is_warned_of() {
    let site = Site::new();
    site.file("rooms.txt", "F.#J\n");
    let ran =
        site.plan("--walkable rooms.txt --spread 1 --spread-unit m/s --indoors --exits unreached");
    assert!(ran.err.contains("pockets"), "{}", ran.err);
}

#[test]
fn an_image_is_not_read_as_a_layer_of_numbers() {
    let site = Site::new();
    site.file("floor.pgm", pgm(&["..."]))
        .file("grey60.pgm", pgm(&["#?."]));
    for layer in [
        "--arrival grey60.pgm --time-unit s",
        "--slices grey60.pgm --threshold 100 --time-unit s",
        "--spread grey60.pgm --spread-unit m/s --ignite 1,0",
        "--speed grey60.pgm",
        "--dem grey60.pgm",
    ] {
        let flags = format!("--walkable floor.pgm --cell-size 1 --exits edge {layer}");
        site.refuses(&flags, &["grey60.pgm", "needs numbers"]);
    }
}

#[test]
fn a_door_that_opens_the_hollow_of_a_wall_is_doubted() {
    let site = Site::new();
    let [room, line] = [".", "#"].map(|it| it.repeat(30));
    let door = json!([[[3, 8], [12, 8], [12, 13], [3, 13], [3, 8]]]);
    site.features("door.json", &[("Polygon", door, json!({}))]);
    for (inside, body, is_doubted) in [
        (&room, "", true),
        (&room, "--body 0.5", false),
        (&line, "", false),
    ] {
        let rooms = [&*room; 9];
        site.file(
            "floor.pgm",
            pgm(&[&rooms[..], &[&line, inside, inside, &line], &rooms].concat()),
        );
        let flags = "--walkable floor.pgm --cell-size 0.1 --open door.json --exits 8,4";
        let warnings = site.plan(&format!("{flags} {body}")).err;
        assert_eq!(warnings.contains("hollow"), is_doubted, "{warnings}");
    }
}

#[test]
fn light_grey_is_doubted_unless_it_is_the_edge_of_a_wall() {
    let site = Site::new();
    let [room, grey, wall] = [".", "?", "#"].map(|it| it.repeat(30));
    for (beside, is_doubted) in [(&room, true), (&wall, false)] {
        site.file("floor.pgm", pgm(&[&room, &grey, beside]));
        let warnings = site
            .plan("--walkable floor.pgm --cell-size 1 --exits 0,0")
            .err;
        assert_eq!(warnings.contains("light grey"), is_doubted, "{warnings}");
    }
}

#[test]
fn pale_walls_and_the_holes_in_thin_ones_are_doubted() {
    let site = Site::new();
    for (rows, is_doubted) in [
        (["..--..", "..--.."], true),
        (["..#...", "..++.."], true),
        (["..#+..", "..+#.."], false),
    ] {
        site.file("floor.pgm", pgm(&rows.repeat(12)));
        let ran = site.plan("--walkable floor.pgm --cell-size 1 --exits 0,0");
        assert_eq!(ran.err.contains("light grey"), is_doubted, "{rows:?}");
    }
}

#[test]
fn a_dark_mark_in_an_image_of_closures_is_doubted() {
    let site = Site::new();
    site.file("floor.pgm", pgm(&["....."; 12]));
    for (row, is_doubted) in [("##r#.", true), ("####.", false)] {
        site.file("closed.pgm", pgm(&[row; 12]));
        let ran = site.plan("--walkable floor.pgm --cell-size 1 --closed closed.pgm --exits 0,0");
        assert_eq!(ran.err.contains("pure red"), is_doubted, "{}", ran.err);
    }
}

#[test]
fn a_door_that_is_deeper_than_it_is_wide_may_be_too_narrow() {
    let site = Site::new();
    site.file("floor.pgm", pgm(&["..............#.............."; 20]));
    for (wide, deep, is_doubted) in [(7.6, 10.6, true), (9.2, 10.6, false), (9.2, 3.0, false)] {
        let (left, top) = (15.0 - deep, 5.0 + wide);
        let ring = json!([[[left, 5], [15, 5], [15, top], [left, top], [left, 5]]]);
        site.features("door.json", &[("Polygon", ring, json!({}))]);
        let ran = site
            .plan("--walkable floor.pgm --cell-size 0.1 --body 0.9 --open door.json --exits 22,10");
        assert_eq!(
            ran.err.contains("may be narrower"),
            is_doubted,
            "{wide} {deep}"
        );
    }
}

#[test]
fn an_ignition_inside_furniture_is_doubted_whatever_another_reaches() {
    let site = Site::new();
    let mut rows = ["...................."; 9];
    rows[1..4].copy_from_slice(&[
        ".####...............",
        ".#..#...............",
        ".####...............",
    ]);
    site.file("floor.pgm", pgm(&rows));
    for (second, is_doubted) in [("2,2", true), ("8,2", false)] {
        let ran = site.plan(&format!(
            "--walkable floor.pgm --cell-size 1 --indoors --spread 1 --spread-unit m/s \
             --ignite 19,8 --ignite {second} --exits 0,8"
        ));
        assert_eq!(ran.err.contains("furniture"), is_doubted, "{}", ran.err);
    }
}

#[test]
fn a_body_moves_nobody_through_the_wall_of_a_raster() {
    let site = Site::new();
    // A passage of four cells is as wide as the body, but has no cell that is clear of both sides.
    site.grid(
        "floor.asc",
        (0.0, 0.0),
        0.1,
        &["0 1 1 1 1 0 1 1 1 1 1 1 1"; 9].join("/"),
    );
    site.plan("--walkable floor.asc --crs local --body 0.4 --exits 1.05,0.45 --from 0.45,0.45 --from 0.65,0.45");
    assert_eq!(site.column("status"), "off_map escapes");
}

#[test]
fn a_negated_ros_map_has_its_unknown_grey_negated_too() {
    let site = Site::new();
    site.file("map.pgm", pgm(&["#!#"]));
    site.file("map.yaml", "image: map.pgm\nresolution: 1\norigin: [0, 0, 0]\nnegate: 1\noccupied_thresh: 0.65\nfree_thresh: 0.25\n");
    let ran = site.plan("--walkable map.yaml --exits 2.5,0.5 --from 0.5,0.5");
    assert_eq!(site.column("status"), "no_route");
    assert!(ran.err.contains("\"unknown\" grey"));
}

#[test]
fn grey_walls_in_a_grid_of_numbers_are_doubted_on_any_scale() {
    let site = Site::new();
    for (white, grey, is_doubted) in [
        (255, 160.0, true),
        (65535, 1e4, true),
        (1, 0.2, true),
        (2, 1.0, false),
    ] {
        site.grid(
            "floor.asc",
            (0.0, 0.0),
            1.0,
            &format!("0 {white} {grey} {white} {white}"),
        );
        let ran = site.plan("--walkable floor.asc --crs local --exits 4.5,0.5");
        assert_eq!(ran.err.contains("drawing"), is_doubted, "{}", ran.err);
    }
}
