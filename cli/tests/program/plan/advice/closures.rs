use serde_json::json;

use super::number;
use super::town::Town;

#[test]
fn closures_are_ranked_as_by_closing_each_road() {
    let mut compared = 0;
    for seed in [0, 1, 2, 5, 8] {
        let town = Town::new(seed, true, 200.0);
        let ranked = town.later(0.0, "--rank-closures 100")["critical_roads"].take();
        let (before, mut expected) = (town.escapes(""), Vec::new());
        for (number, line) in (1..).zip(&town.lines) {
            town.site
                .features("closed.geojson", std::slice::from_ref(line));
            expected.push((before - town.escapes("--closed closed.geojson"), number));
        }
        expected.retain(|it| it.0 > 0.0);
        expected.sort_by(|a, b| b.0.total_cmp(&a.0));
        let found = ranked.as_array().unwrap().iter();
        let found = found.map(|it| (number(&it["lost"]), it["line"].as_u64().unwrap()));
        assert_eq!(Vec::from_iter(found), expected, "seed {seed}");
        compared += expected.len();
        let first = town.later(0.0, "--rank-closures 2")["critical_roads"].take();
        assert_eq!(first, json!([ranked[0], ranked[1]]));
    }
    assert!(compared > 40, "{compared}");
}

#[test]
fn a_road_that_is_drawn_twice_is_lost_as_one() {
    for seed in [0, 1, 2, 5, 8] {
        let town = Town::new(seed, true, 200.0);
        let ranked = || town.later(0.0, "--rank-closures 100")["critical_roads"].take();
        let (once, mut lines) = (ranked(), town.lines.clone());
        for mut copy in town.lines.iter().step_by(2).cloned() {
            if copy.2["oneway"] == "no" {
                copy.1.as_array_mut().unwrap().reverse();
            }
            lines.push(copy);
        }
        town.site.features("roads.geojson", &lines);
        assert_eq!(ranked(), once, "seed {seed}");
    }
}
