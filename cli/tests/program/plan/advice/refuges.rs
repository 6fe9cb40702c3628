use serde_json::json;

use super::town::{Town, centre};
use super::{each, number, street};

#[test]
fn each_refuge_is_the_best_of_all_places() {
    for (seed, on_roads) in [0, 1, 2]
        .map(|seed| (seed, false))
        .into_iter()
        .chain([(3, true), (5, true)])
    {
        let town = Town::new(seed, on_roads, 45.0);
        let sites = town.later(0.0, "--find-refuges 2")["refuge_sites"].take();
        let mut built = String::new();
        for site in [&sites[0], &sites[1]] {
            let with = |[x, y]: [f64; 2]| format!("{built} --refuges {x},{y}");
            let before = town.escapes(&built);
            let each = town.places.iter().map(|&at| town.escapes(&with(at)));
            let best = each.fold(0.0, f64::max) - before;
            built = with([number(&site["x"]), number(&site["y"])]);
            let found = [&site["saves"], &site["at_most"]].map(number);
            assert_eq!(found, [best; 2], "seed {seed}");
            assert_eq!(town.escapes(&built) - before, best, "seed {seed}");
        }
    }
}

#[test]
fn a_refuge_is_never_put_on_unknown_ground_or_where_the_hazard_starts() {
    let (site, flags) = street("0 _ 200 9 9 / 200 200 200 200 200", "50,50,3\n150,50,2\n");
    let flags = flags.replace("never", "unknown");
    site.file(
        "sites.csv",
        "name,x,y\nRiver,50,110\nFog,150,110\nFar,250,190\nHall,250,90\nShed,20,60\n",
    );
    let ran = site.plan(&format!(
        "{flags} --find-refuges 3 --sites sites.csv --unknown walk --snap 70"
    ));
    assert!(
        ["3 sites cannot be used", "River", "Fog", "Far"]
            .iter()
            .all(|it| ran.err.contains(it)),
        "{}",
        ran.err
    );
    let sites = site.json("summary.json")["refuge_sites"].take();
    assert_eq!(
        (each(&sites, "name"), each(&sites, "saves")),
        (json!(["Shed"]), json!([5]))
    );
    assert_eq!(
        (&sites[0]["arrival_s"], &*site.column("refuge_site")),
        (&json!(200), "1 1")
    );

    // The walk from the road counts: 140 m to the hall is in time, and 240 m is not.
    site.file("sites.csv", "name,x,y\nHall,250,90\n");
    site.plan(&format!(
        "{flags} --find-refuges 1 --sites sites.csv --delay 59s"
    ));
    assert_eq!(site.column("refuge_site"), "_ 1");
    site.plan(&format!(
        "{flags} --find-refuges 1 --sites sites.csv --delay 60s"
    ));
    assert_eq!(site.column("refuge_site"), "_ _");
}

#[test]
fn a_given_site_off_the_walkable_cells_saves_no_more_than_a_refuge_there() {
    let mut saved = 0.0;
    for seed in 20..23 {
        let town = Town::new(seed, false, 80.0);
        let before = town.escapes("");
        for [x, y] in (0..20).map(centre).filter(|at| !town.places.contains(at)) {
            town.site.file("site.csv", format!("x,y\n{x},{y}\n"));
            let summary = town.later(0.0, "--find-refuges 1 --sites site.csv");
            let saves = summary["refuge_sites"][0]["saves"].as_f64().unwrap_or(0.0);
            assert!(
                before + saves <= town.escapes("--refuges site.csv"),
                "seed {seed}"
            );
            saved += saves;
        }
    }
    assert!(saved > 10.0, "{saved}");
}

#[test]
fn no_site_is_in_a_tunnel() {
    let (site, flags) = street("100 100 100 100 100", "20,50,1\n180,50,1\n");
    let line = |from: u32, to: u32, tunnel: &str| {
        (
            "LineString",
            json!([[from, 50], [to, 50]]),
            json!({"tunnel": tunnel}),
        )
    };
    for (tunnel, saved) in [("no", 2), ("yes", 1)] {
        site.features(
            "roads.geojson",
            &[
                line(10, 40, "no"),
                line(40, 160, tunnel),
                line(160, 490, "no"),
            ],
        );
        site.plan(&format!("{flags} --find-refuges 1"));
        assert_eq!(site.json("summary.json")["refuge_sites"][0]["saves"], saved);
    }
}
