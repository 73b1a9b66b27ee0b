//! Finds the parts of packages that a game reaches, so that importing `clamp` from a library is
//! not rejected for the library's `debounce`.
//!
//! This is a graph search, like a bundler's tree shaking. It starts at the game's own imports, and
//! goes from an export to its declaration, and from there to every declaration and import that
//! this mentions. A module that is used also brings in its statements that declare nothing, since
//! they run when it loads. Where the name that is used cannot be told, all exports count. Each part
//! and each request is followed once, so the search ends even if imports form a cycle.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::file::Module;
use super::links::{EFFECTS_ONLY, Link, NamePath};
use super::tree::MAX_HOPS;

/// The game's own import, as a file and a line, that first led somewhere.
pub(super) type Origin<'m> = (&'m Path, usize);

pub(super) struct Reachable<'m> {
    modules: &'m BTreeMap<PathBuf, Module>,
    pub files: HashMap<&'m Path, Origin<'m>>,
    pub parts: HashMap<(&'m Path, usize), Origin<'m>>,
    requested: HashSet<(&'m Path, NamePath)>,
    pending: Vec<(&'m Path, Link)>,
}

impl<'m> Reachable<'m> {
    /// Starts from everything in the files that are linted whole.
    pub fn new(modules: &'m BTreeMap<PathBuf, Module>, is_whole: impl Fn(&Path) -> bool) -> Self {
        let mut reachable = Self {
            modules,
            files: Default::default(),
            parts: Default::default(),
            requested: Default::default(),
            pending: Default::default(),
        };
        for (file, module) in modules.iter().filter(|(file, _)| is_whole(file)) {
            let links = &module.links;
            let needs =
                links.parts.iter().flat_map(|part| &part.needs).chain(links.exports.values());
            let named = needs.filter_map(|need| match need {
                Link::Import(index, path) => Some((*index, path.clone())),
                Link::Part(_) => None,
            });
            let mut wanted: Vec<_> =
                named.chain(links.stars.iter().map(|&star| (star, Vec::new()))).collect();
            wanted.sort();
            for (index, path) in wanted {
                let import = &module.imports[index];
                if !is_whole(&import.file) {
                    reachable.pending.push((file, Link::Import(index, path)));
                    reachable.follow_pending((file, import.line));
                }
            }
        }
        reachable
    }

    fn follow_pending(&mut self, origin: Origin<'m>) {
        while let Some((file, link)) = self.pending.pop() {
            let module = &self.modules[file];
            match link {
                Link::Import(index, path) => {
                    self.request(&module.imports[index].file, path, origin)
                }
                Link::Part(index) if !self.parts.contains_key(&(file, index)) => {
                    self.parts.insert((file, index), origin);
                    self.files.entry(file).or_insert(origin);
                    let needs = &module.links.parts[index].needs;
                    self.pending.extend(needs.iter().map(|need| (file, need.clone())));
                }
                Link::Part(_) => {}
            }
        }
    }

    fn request(&mut self, file: &'m Path, mut path: NamePath, origin: Origin<'m>) {
        // Modules that re-export each other could lengthen a path for ever.
        path.truncate(MAX_HOPS);
        if !self.requested.insert((file, path.clone())) {
            return;
        }
        let links = &self.modules[file].links;
        let export = path.first().and_then(|name| links.exports.get(name));
        // CommonJS has no exports to go by.
        let is_common_js = links.exports.is_empty() && links.stars.is_empty();
        let runs = export.is_some() || is_common_js || path.is_empty() || path == [EFFECTS_ONLY];
        let mut wanted = Vec::new();
        match export {
            Some(Link::Import(index, start)) => {
                wanted.push(Link::Import(*index, [start, &path[1..]].concat()));
            }
            Some(part) => wanted.push(part.clone()),
            None => wanted.extend(links.stars.iter().map(|&star| Link::Import(star, path.clone()))),
        }
        if path.is_empty() {
            wanted.extend(links.exports.values().cloned());
        }
        if runs {
            self.files.entry(file).or_insert(origin);
            let effects = links.parts.iter().enumerate().filter(|(_, part)| part.is_effect);
            wanted.extend(effects.map(|(index, _)| Link::Part(index)));
        }
        self.pending.extend(wanted.into_iter().map(|link| (file, link)));
    }
}
