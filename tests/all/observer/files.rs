//! Reading `.scene` files.

use mentalis::Library;

use super::*;
use crate::support::{files, resaved};

fn beside_the_store(text: &str) -> Result<Story, mentalis::Diagnostics> {
    Story::parse("theories/x.scene", text, |files| {
        files.iter().fold(Library::builder().any_host_names(), |all, it| all.file(it)).build()
    })
}

#[test]
fn the_shipped_story_and_the_manuals_are_clean() {
    let blocks = crate::docs::blocks().into_iter().filter(|(language, _)| language == "scene");
    let mut loaded: Vec<_> = blocks.map(|(_, text)| beside_the_store(&text)).collect();
    assert!(!loaded.is_empty());
    loaded.extend(files("theories", "scene").into_iter().map(Story::load));
    for story in loaded.into_iter().map(Result::unwrap) {
        assert!(story.warnings().is_empty(), "{}", story.warnings());
    }
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let conclusions = |text: &str| {
        let mut observer = Observer::of_story(&beside_the_store(text).unwrap());
        observer.know("Present guard").unwrap();
        watch(&mut observer, &["LookRound", "Walk cabinet"])
    };
    let text = std::fs::read_to_string("theories/store.scene").unwrap();
    let keywords = ["SCENE", "ROLE", "PLANS", "GOAL", "OVER", "AND", "WHEN", "GOTO", "KNOWS"];
    let variants = [
        text.replace("  ", ""),
        text.replace("../plans/store/", "..\\plans\\store\\"),
        text.replace(" OVER", " // more\n OVER").replace(" GOTO", "\n GOTO"),
    ];
    for variant in resaved(&text, &keywords).into_iter().chain(variants) {
        assert_eq!(conclusions(&variant), conclusions(&text), "{variant}");
    }
}

#[test]
fn too_many_scenes_or_goals_are_one_error() {
    let scenes: String = (0..300).map(|at| format!("SCENE s{at} \n ROLE r \n")).collect();
    let goals: String = (0..100).map(|at| format!("GOAL SG_Go {at} \n")).collect();
    for (text, wanted) in
        [(scenes, "256 scenes"), (format!("SCENE s \n ROLE r \n {goals}"), "64 goals")]
    {
        let errors = Story::parse("x", &text, |_| try_library("@Go \n SG_Go $_ \n => \n DONE"));
        let messages: Vec<_> = errors.unwrap_err().iter().map(|error| error.message).collect();
        assert!(matches!(&messages[..], [only] if only.contains(wanted)), "{messages:?}");
    }
}
