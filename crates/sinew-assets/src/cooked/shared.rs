//! Meshes, images and sprite sheets, each stored once however many refer to it.
//!
//! A reference is an index into those met so far. The next free index is followed by the value.

use std::sync::Arc;

use sinew_pose::{Image, Mesh, Sprite, SpriteFrame, SpriteSheet};

use super::container::damaged;
use super::stored::{Stored, write_list};
use super::streams::{FILES, Reader, Writer};
use crate::Error;

#[derive(Default)]
pub(super) struct Tables {
    meshes: Vec<Arc<Mesh>>,
    images: Vec<Arc<Image>>,
    sheets: Vec<SpriteSheet>,
}

type Table<T> = fn(&mut Tables) -> &mut Vec<T>;

/// Writes a reference, and returns whether the value must follow.
fn refer<T: Clone>(value: &T, is: fn(&T, &T) -> bool, table: Table<T>, out: &mut Writer) -> bool {
    let table = table(&mut out.tables);
    let known = table.iter().position(|other| is(other, value));
    let index = known.unwrap_or(table.len());
    table.extend(known.is_none().then(|| value.clone()));
    out.put(&index);
    known.is_none()
}

fn follow<T: Clone>(
    table: Table<T>,
    input: &mut Reader,
    read: impl FnOnce(&mut Reader) -> Result<T, Error>,
) -> Result<T, Error> {
    let index = input.count()?;
    if index == table(&mut input.tables).len() {
        input.reserve::<Mesh>(1)?;
        let value = read(input)?;
        table(&mut input.tables).push(value);
    }
    let found = table(&mut input.tables).get(index).cloned();
    found.ok_or_else(|| damaged("it refers to a mesh, an image or a sheet that it lacks"))
}

impl Stored for Arc<Mesh> {
    fn write(&self, out: &mut Writer) {
        if refer(self, Arc::ptr_eq, |tables| &mut tables.meshes, out) {
            out.put::<Mesh>(self);
        }
    }

    fn read(input: &mut Reader) -> Result<Self, Error> {
        follow(|tables| &mut tables.meshes, input, |input| input.get().map(Arc::new))
    }
}

impl Stored for Arc<Image> {
    fn write(&self, out: &mut Writer) {
        if refer(self, Arc::ptr_eq, |tables| &mut tables.images, out) {
            let Image { name, bytes, .. } = &**self;
            out.put(name).put(&bytes.len()).streams[FILES].extend(bytes);
        }
    }

    fn read(input: &mut Reader) -> Result<Self, Error> {
        let image = |input: &mut Reader| {
            let (name, length) = (input.get::<String>()?, input.length_of::<u8>(FILES)?);
            Ok(Arc::new(Image::new(name, input.take(FILES, length)?.to_vec())))
        };
        follow(|tables| &mut tables.images, input, image)
    }
}

impl Stored for SpriteSheet {
    fn write(&self, out: &mut Writer) {
        if refer(self, Self::eq, |tables| &mut tables.sheets, out) {
            let image = self.image().filter(|_| out.has_looks).cloned();
            out.put(&self.name().to_owned()).put(&self.size()).put(&image);
            write_list::<SpriteFrame>(self.frames(), out);
        }
    }

    fn read(input: &mut Reader) -> Result<Self, Error> {
        let sheet = |input: &mut Reader| {
            Ok(Self::new(input.get::<String>()?, input.get()?, input.get()?, input.get()?)?)
        };
        follow(|tables| &mut tables.sheets, input, sheet)
    }
}

impl Stored for Sprite {
    fn write(&self, out: &mut Writer) {
        out.put(self.sheet()).put(&self.index());
    }

    fn read(input: &mut Reader) -> Result<Self, Error> {
        let (sheet, index): (SpriteSheet, usize) = input.get()?;
        sheet.sprite(index).ok_or_else(|| damaged("a sprite is not in its sheet"))
    }
}
