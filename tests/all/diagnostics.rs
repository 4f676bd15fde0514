use mentalis::arena::Map;
use mentalis::observer::Story;
use mentalis::tom::Theory;
use mentalis::{Library, Scenario, Severity};

use crate::support::{files, try_library};

#[test]
fn each_faulty_file_gets_its_report() {
    for path in ["plan", "toml", "theory", "scene", "map"]
        .iter()
        .flat_map(|kind| files("tests/diagnostics", kind))
    {
        let report = match path.extension().unwrap().to_str().unwrap() {
            "toml" => Scenario::load(&path).map(|scenario| scenario.warnings().clone()),
            "theory" => Theory::load(&path).map(|theory| theory.warnings().clone()),
            "scene" => Story::load(&path).map(|story| story.warnings().clone()),
            "map" => Map::load(&path).map(|map| map.warnings().clone()),
            _ => Library::builder()
                .file(&path)
                .any_host_names()
                .build()
                .map(|library| library.warnings().clone()),
        };
        let name = path.file_name().unwrap().to_string_lossy().replace('.', "-");
        insta::with_settings!({ snapshot_path => "../diagnostics", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, report.unwrap_or_else(|errors| errors).to_string());
        });
    }
}

#[test]
fn replacements_mend_the_plans() {
    let mut source = "@Watch\nGo $Thing\n=>\n[1] QUERY Sees $Thing [20,2]\n[10] EXECUT Walk $Thing [11]\n[12] QUERY Here [20,1]\n[20] ASSERT Found $Thnig".to_owned();
    let errors: Vec<_> = try_library(&source).unwrap_err().iter().collect();
    assert_eq!(errors.len(), 4);
    for error in errors.into_iter().rev() {
        source.replace_range(error.bytes, &error.replacement.unwrap());
    }
    assert!(try_library(&source).unwrap().warnings().is_empty(), "{source}");
}

#[test]
fn what_the_host_lacks_is_an_error_at_load() {
    let source = "FUNCTION range $X\nPREDICATE Near $X\n@Go\nSees $X\nNear $X\nrange($X) < 3\n=>\nEXECUTE Walk $X\nEXECUTE Shuot";
    let errors = Library::compile("go.plan", source, &["Walk/2", "Shout"]).unwrap_err();
    let found: Vec<_> =
        errors.iter().map(|error| format!("{}: {}", error.location, error.message)).collect();
    let wanted = [
        "go.plan:5:1: the host has no predicate `Near` with 1 argument",
        "go.plan:6:1: the host has no function `range` with 1 argument",
        "go.plan:8:9: the host has no action `Walk` with 1 argument",
        "go.plan:9:9: the host has no action `Shuot` with 0 arguments",
    ];
    assert_eq!(found, wanted);
    assert!(Library::compile("go.plan", source, &["Walk/1", "Shuot", "range", "Near"]).is_ok());
}

#[test]
fn bytes_that_are_not_utf8_are_located() {
    let errors = Library::builder()
        .file("a.plan")
        .reader(|_| Ok(b"@Caf\xc3\xa9\nSees caf\xe9\n".to_vec()))
        .build()
        .unwrap_err();
    let error = errors.iter().next().unwrap();
    assert_eq!(
        (error.location.to_string(), error.message),
        ("a.plan:2:9".into(), "this file is not UTF-8".into())
    );
}

#[test]
fn an_include_is_read_once_and_a_cycle_is_an_error() {
    let with = |last: &str| {
        let sources = [
            ("main.plan", "INCLUDE \"sub/a.plan\"\nINCLUDE \"b.plan\""),
            ("sub/a.plan", "INCLUDE \"../b.plan\""),
            ("b.plan", last),
        ];
        sources
            .into_iter()
            .fold(Library::builder(), |builder, (name, text)| builder.source(name, text))
            .build()
    };
    assert!(with("CONST Once = 1").is_ok());
    let errors = with("INCLUDE \"./main.plan\"").unwrap_err();
    assert_eq!(errors.count(Severity::Error), 1);
    assert!(errors.to_string().contains("main.plan → sub/a.plan → b.plan → main.plan"), "{errors}");
}

#[test]
fn text_given_by_the_host_cannot_include_from_the_disk() {
    let errors = try_library("INCLUDE \"plans/guard.plan\"").unwrap_err();
    assert!(errors.to_string().contains("the host gave no source of this name"));
}
