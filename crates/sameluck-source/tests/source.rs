//! Reading, resolving and parsing files as users have them.

use std::fs;
use std::path::Path;

use oxc::allocator::Allocator;
use oxc::codegen::Codegen;
use oxc::semantic::SemanticBuilder;
use oxc_transformer::{TransformOptions, Transformer};
use sameluck_source::{Error, Resolver, parse, read, with_stack_for};

fn read_saved(bytes: &[u8]) -> Result<String, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.ts");
    fs::write(&path, bytes).unwrap();
    read(&path)
}

#[test]
fn every_usual_encoding_reads_alike() {
    let text = "let die = 'é🎲';\r\n";
    let marked = format!("\u{FEFF}{text}");
    let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [text.as_bytes(), marked.as_bytes(), &little, &big] {
        assert_eq!(read_saved(bytes).unwrap(), text);
    }
    assert_eq!(read_saved(b"").unwrap(), "");
}

#[test]
fn unreadable_files_are_named_with_the_cause() {
    let huge = vec![b' '; (8 << 20) + 1];
    for (bytes, cause) in [
        (&b"a\n// caf\xE9\n"[..], "game.ts: line 2 is not UTF-8"),
        (b"\xFF\xFEa\0b", "game.ts: line 1 is not UTF-16"),
        (&huge, "game.ts: larger than the limit of 8 MiB"),
    ] {
        let error = read_saved(bytes).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(read(Path::new("gone.js")).unwrap_err().to_string(), "gone.js: no such file");
    assert_eq!(read(Path::new("src")).unwrap_err().to_string(), "src: not a regular file");
}

#[test]
fn imports_resolve_as_in_a_bundler() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    let exports = r#"{"exports": {"node": "./n.js", "require": "./c.js", "import": "./m.js"}}"#;
    for (name, text) in [
        ("dice.ts", ""),
        ("both.js", ""),
        ("both.ts", ""),
        ("board/index.js", ""),
        ("node_modules/new/package.json", exports),
        ("node_modules/new/n.js", ""),
        ("node_modules/new/m.js", ""),
        ("node_modules/old/package.json", r#"{"main": "c.js", "module": "m.js"}"#),
        ("node_modules/old/c.js", ""),
        ("node_modules/old/m.js", ""),
    ] {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), text).unwrap();
    }
    let resolver = Resolver::default();
    let resolve = |specifier| resolver.resolve(&root.join("game.ts"), specifier);
    for (specifier, file) in [
        ("./dice", "dice.ts"),
        ("./dice.js", "dice.ts"),
        ("./dice.ts", "dice.ts"),
        ("./both.js", "both.js"),
        ("./board", "board/index.js"),
        ("new", "node_modules/new/m.js"),
        ("old", "node_modules/old/m.js"),
    ] {
        assert_eq!(resolve(specifier).unwrap(), root.join(file));
    }
    for (specifier, cause) in
        [("./gone.js", "no such file"), ("gone", "installed"), ("node:fs", "a part of Node")]
    {
        let error = resolve(specifier).unwrap_err().to_string();
        assert!(error.contains("game.ts") && error.contains(cause), "{error}");
    }
}

/// Runs every pass that the lint or the sandbox does.
fn compile(name: &str, text: &str) -> Result<String, Error> {
    let path = Path::new(name);
    with_stack_for(path, text, || {
        let allocator = Allocator::default();
        let mut program = parse(&allocator, path, text)?.program;
        let scoping = SemanticBuilder::new().build(&program).semantic.into_scoping();
        let transformer = Transformer::new(&allocator, path, &TransformOptions::default());
        let _ = transformer.build_with_scoping(scoping, &mut program);
        Ok(Codegen::new().build(&program).code)
    })?
}

#[test]
fn a_syntax_error_has_its_place() {
    let error = compile("game.ts", "let a = 1;\r\nlet é = ;").unwrap_err().to_string();
    assert!(error.starts_with("game.ts:2:9: syntax error"), "{error}");
}

#[test]
fn deep_nesting_works_or_is_refused() {
    let depth = 3000;
    for (start, open, middle, close) in [
        ("x=", "(", "1", ")"),
        ("x=", "[", "1", "]"),
        ("x=", "{a:", "1", "}"),
        ("x=", "`${", "1", "}`"),
        ("x=", "f(", "1", ")"),
        ("x=", "!", "1", ""),
        ("x=", "new ", "a", ""),
        ("x=", "typeof ", "a", ""),
        ("x=", "await ", "a", ""),
        ("function*f(){", "yield ", "a}", ""),
        ("x=", "a=", "1", ""),
        ("x=", "a=>", "1", ""),
        ("x=", "a?1:", "1", ""),
        ("x=", "a**", "1", ""),
        ("x=", "", "a", "+a"),
        ("x=", "", "a", ".a"),
        ("x=", "", "a", "!"),
        ("x=", "", "a", " as a"),
        ("x=", "class extends ", "a", "{}"),
        ("", "{", "", "}"),
        ("", "if(a);else ", ";", ""),
        ("", "do ", ";", "while(a);"),
        ("", "function f(){", "", "}"),
        ("type T=", "A<", "1", ">"),
        ("type T=", "[", "1", "]"),
        ("type T=", "keyof ", "A", ""),
    ] {
        let text = [start, &open.repeat(depth), middle, &close.repeat(depth)].concat();
        assert_eq!(compile("deep.ts", &text).err(), None, "{open}{close}");
    }
    let error = compile("deep.js", &"(".repeat(1_000_000)).unwrap_err();
    assert_eq!(error.to_string(), "deep.js: brackets nest more than 10000 deep");
}
