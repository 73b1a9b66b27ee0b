//! The JavaScript and TypeScript lint: the named files, and everything that they import.

mod comparators;
mod exported;
mod file;
mod globals;
mod links;
mod loading;
mod names;
mod packages;
mod power;
mod sorting;
mod state;
mod tree;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use sameluck_source::Resolver;

use self::file::Module;
use self::packages::Reachable;
use crate::Report;
use crate::inputs::is_in_package;
use crate::report::display_path;

pub(crate) fn lint(named: BTreeSet<PathBuf>, report: &mut Report) {
    if named.is_empty() {
        return;
    }
    let pool = match rayon::ThreadPoolBuilder::new().stack_size(file::STACK_BYTES).build() {
        Ok(pool) => pool,
        Err(error) => return report.errors.push(format!("cannot start threads: {error}")),
    };
    pool.install(|| {
        let sealing = named.par_iter().filter(|file| file::is_sealed(file)).cloned().collect();
        let sealed = lint_with_imports(sealing, true);
        // A page game may use the whole web platform, and so may all that lies in its folder.
        let pages: Vec<_> = named.par_iter().filter(|file| file::is_page(file)).collect();
        report.files += pages.len();
        let is_of_page = |file: &Path| {
            pages.iter().filter_map(|page| page.parent()).any(|folder| file.starts_with(folder))
        };
        let is_plain = |file: &&PathBuf| !sealed.contains_key(*file) && !is_of_page(file);
        let others = named.iter().filter(is_plain).cloned().collect();
        for modules in [sealed, lint_with_imports(others, false)] {
            report_on(&modules, &named, report);
        }
    });
}

fn report_on(modules: &BTreeMap<PathBuf, Module>, named: &BTreeSet<PathBuf>, report: &mut Report) {
    let is_whole = |file: &Path| !is_in_package(file) || named.contains(file);
    let reachable = Reachable::new(modules, is_whole);
    let imported: HashSet<_> = modules.values().flat_map(|module| &module.imported_names).collect();
    for (file, module) in modules {
        if is_whole(file) {
            report.files += 1;
            report.findings.extend(module.findings.iter().map(|(_, finding)| finding.clone()));
            report.errors.extend(module.errors.iter().map(|(_, error)| error.clone()));
            let is_taken = |name| imported.contains(&(file.clone(), name));
            let objects = module.exported_objects.iter();
            let read = objects
                .filter(|it| it.is_read || is_taken(Some(it.name.clone())) || is_taken(None));
            report.warnings.extend(read.map(|it| it.fault.clone()));
        } else {
            report_reached(file, module, &reachable, report);
        }
    }
}

fn lint_with_imports(
    mut frontier: BTreeSet<PathBuf>,
    is_sealed: bool,
) -> BTreeMap<PathBuf, Module> {
    let resolver = if is_sealed { Resolver::for_sealed() } else { Resolver::default() };
    let mut modules = BTreeMap::new();
    while !frontier.is_empty() {
        let linted: Vec<Module> =
            frontier.par_iter().map(|path| file::lint(path, &resolver, is_sealed)).collect();
        let imports = linted.iter().flat_map(|module| &module.imports).map(|import| &import.file);
        let is_new = |file: &&PathBuf| !modules.contains_key(*file) && !frontier.contains(*file);
        let next = imports.filter(is_new).cloned().collect();
        modules.extend(std::mem::replace(&mut frontier, next).into_iter().zip(linted));
    }
    modules
}

/// Reports what a package's file holds in the parts that the game reaches.
fn report_reached(file: &Path, module: &Module, reachable: &Reachable, report: &mut Report) {
    let Some(file_origin) = reachable.files.get(file) else { return };
    report.files += 1;
    let trace = |offset: Option<u32>| {
        let part = offset.and_then(|offset| module.links.part_at(offset));
        let (importer, line) =
            part.map_or(Some(file_origin), |part| reachable.parts.get(&(file, part)))?;
        Some(format!(" (imported at {}:{line})", display_path(importer).display()))
    };
    for (offset, finding) in &module.findings {
        if let Some(trace) = trace(Some(*offset)) {
            let mut finding = finding.clone();
            finding.message += &trace;
            report.findings.push(finding);
        }
    }
    let errors = module.errors.iter();
    report
        .errors
        .extend(errors.filter_map(|(offset, error)| Some(error.clone() + &trace(*offset)?)));
}
