//! From the arguments to the files that they stand for, each once.

use std::collections::HashSet;
use std::collections::hash_map::{Entry, HashMap};
use std::iter;
use std::path::PathBuf;

use super::{leftovers, receipt, state_of};
use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::os;
use crate::place::Place;

#[derive(Clone)]
pub(super) struct Name {
    /// As it was given.
    pub(super) place: Place,
    /// With no symbolic link in it.
    pub(super) path: PathBuf,
}

/// The hard links to one file that were given.
pub(super) struct Names {
    pub(super) first: Name,
    pub(super) others: Vec<Name>,
}

impl Names {
    /// Leaves out what `rekey` itself keeps beside the files, since `find` lists that too.
    pub(super) fn group(arguments: Vec<PathBuf>) -> Vec<Result<Self>> {
        let (mut groups, mut paths, mut files) = (Vec::new(), HashSet::new(), HashMap::new());
        for argument in arguments {
            if leftovers::is_one(&argument) || receipt::is_one(&argument) {
                continue;
            }
            match Name::resolve(argument) {
                Err(failure) => groups.push(Err(failure)),
                Ok((name, _)) if !paths.insert(name.path.clone()) => {}
                Ok((name, None)) => groups.push(Ok(Self { first: name, others: Vec::new() })),
                Ok((name, Some(id))) => match files.entry(id) {
                    Entry::Vacant(entry) => {
                        entry.insert(groups.len());
                        groups.push(Ok(Self { first: name, others: Vec::new() }));
                    }
                    Entry::Occupied(entry) => {
                        if let Ok(names) = &mut groups[*entry.get()] {
                            names.others.push(name);
                        }
                    }
                },
            }
        }
        groups
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Name> {
        iter::once(&self.first).chain(&self.others)
    }

    pub(super) fn len(&self) -> u64 {
        1 + self.others.len() as u64
    }
}

impl Name {
    /// Also gives the file's id, if it has several names. Not every file system has true ids.
    fn resolve(argument: PathBuf) -> Result<(Self, Option<(u64, u64)>)> {
        let place = Place::to_read(Some(argument.clone()));
        let unreadable = |error| Failure::cannot("read", &place, &error);
        // Opening a FIFO would block.
        if place == Place::Stdin
            || place.is_stream()
            || os::regular_len(&Input::open(place.clone())?.duplicate()?).is_none()
        {
            return Err(Failure::new(format!("cannot rekey {place}: it is not a regular file")));
        }
        let path = argument.canonicalize().map_err(unreadable)?;
        let state = state_of(&path).map_err(unreadable)?;
        Ok((Self { place, path }, (state.links > 1).then_some(state.id)))
    }
}
