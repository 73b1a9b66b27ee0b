//! `sameluck draw` and `sameluck search`. The numbers are from `testdata/vectors`.

use std::io::Read;
use std::process::{Command, Stdio};

fn sameluck(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sameluck"));
    command.args(arguments.split(' '));
    command
}

fn bytes(arguments: &str) -> Vec<u8> {
    let output = sameluck(arguments).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{arguments}: {output:?}");
    output.stdout
}

fn lines(arguments: &str) -> Vec<String> {
    String::from_utf8(bytes(arguments)).unwrap().lines().map(String::from).collect()
}

#[test]
fn draw_prints_a_value_a_line() {
    for (arguments, expected) in [
        ("u32 --seed 4711 --count 2", "2794414481 3766419375"),
        ("int:1:100 --generator mulberry32 --seed 4711", "37"),
        ("int:-5:4 --generator arduino --seed 42 --count 3", "-1 -2 4"),
        ("next --generator mulberry32 --seed 1", "0.6270739405881613"),
        ("shuffle:3 --generator mulberry32 --seed 4711", "[0,2,1]"),
        ("u32 --generator mulberry32 --seed -42 --seeding absolute", "2581720956"),
        ("u32 --generator mulberry32 --seed 2026-10-23 --salt 0x1234ABCD", "1592327333"),
        ("u32 --seed 4711 --stream loot", "1530634550"),
        ("next --generator seedrandom --seed hello.", "0.9282578795792454"),
        ("next --generator alea --seed hello.", "0.4783254903741181"),
        ("next --generator python --seed 42", "0.6394267984578837"),
        ("next --generator java --seed 42", "0.7275636800328681"),
    ] {
        assert_eq!(lines(&format!("draw {arguments}")).join(" "), expected);
    }
}

#[test]
fn bytes_are_little_endian_words() {
    let words = lines("draw u32 --generator chacha20 --seed 1 --count 20000");
    let expected = words.iter().flat_map(|word| word.parse::<u32>().unwrap().to_le_bytes());
    assert!(expected.eq(bytes("draw bytes --generator chacha20 --seed 1 --count 20000")));
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    for arguments in
        ["draw bytes --seed 1", "draw u32 --seed 1 --count 9999999999", "search int:1:2=1"]
    {
        let mut child =
            sameluck(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{arguments}: {output:?}");
    }
}

#[test]
fn search_stops_at_its_limit() {
    assert_eq!(lines("search u32=1559156938 --limit 1"), ["4711"]);
    assert_eq!(lines("search u32=16807 --generator arduino --limit 2"), ["0", "1"]);
    let seeds = lines("search int:1:100=37 --generator mulberry32 --limit 100");
    let seeds = Vec::from_iter(seeds.iter().map(|seed| seed.parse::<u32>().unwrap()));
    assert!(seeds.len() == 100 && seeds.is_sorted() && seeds.contains(&4711), "{seeds:?}");
}

#[test]
fn bad_arguments_are_explained() {
    for (arguments, reason) in [
        ("draw dice --seed 1", "is not u32, next"),
        ("draw int:6:1 --seed 1", "the low end is above the high end"),
        ("draw shuffle:99999999999 --seed 1", "from 0 to 10000000"),
        (
            "draw u32 --seed 1 --generator xorshift",
            "sfc32, mulberry32, arduino, chacha20, seedrandom",
        ),
        ("draw u32 --seed 1 --salt 5", "sfc32 takes no salt"),
        ("draw bytes --seed 1 --generator arduino", "arduino has no raw bytes"),
        ("search int:1:6=7", "7 is not from 1 to 6"),
        ("search u32=1 --generator sfc32", "mulberry32, arduino"),
    ] {
        let output = sameluck(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{arguments}");
        assert!(message.contains(reason), "{arguments}: {message}");
    }
}
