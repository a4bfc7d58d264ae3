//! Loading, and the rig.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use sinew::{Character, MemoryResolver};

use crate::arguments::{array, create, fill, given, put, string, within};
use crate::status::{Outcome, report};
use crate::{SinewStatus, SinewText, SinewTransform};

/// A controller with its model and clips. Immutable, and shared by all that is made from it.
#[derive(Debug)]
pub struct SinewCharacter {
    pub(crate) inner: Character,
    warnings: String,
}

impl From<Character> for SinewCharacter {
    fn from(inner: Character) -> Self {
        Self { warnings: inner.warnings().to_string(), inner }
    }
}

/// A file in memory.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SinewFile {
    /// As a controller names it, from the controller's folder.
    pub path: *const c_char,
    /// Its content.
    pub bytes: *const u8,
    /// In bytes.
    pub length: usize,
}

/// What a character has. Its text lasts as long as the character.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SinewCharacterInfo {
    /// Set this to `sizeof(SinewCharacterInfo)`.
    pub size: usize,
    /// Every node of the model is a joint. Parents come before their children.
    pub joint_count: usize,
    /// One for each blend shape.
    pub morph_count: usize,
    /// Likely mistakes in the controller, and what was repaired in its files.
    pub warnings: SinewText,
}

/// One joint. Its text lasts as long as the character.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SinewJoint {
    /// Set this to `sizeof(SinewJoint)`.
    pub size: usize,
    /// May be empty or repeated.
    pub name: SinewText,
    /// The index of an earlier joint, or -1 for a root.
    pub parent: i32,
    /// Its place within the parent when nothing animates it.
    pub rest: SinewTransform,
}

/// One blend shape. Its text lasts as long as the character.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SinewMorph {
    /// Set this to `sizeof(SinewMorph)`.
    pub size: usize,
    /// Its name, or its number within the mesh.
    pub name: SinewText,
    /// The joint that carries the mesh.
    pub joint: usize,
}

/// Loads a controller's file with all that it names, or a cooked file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_load(
    path: *const c_char,
    out: Option<&mut MaybeUninit<*mut SinewCharacter>>,
) -> SinewStatus {
    report(|| create(out, || Ok(sinew::load(unsafe { string(path, "path") }?)?.into())))
}

/// Loads from memory. `files[0]` is the controller or the cooked file, and the rest are those that
/// it names. None is needed once this returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_read(
    files: *const SinewFile,
    length: usize,
    out: Option<&mut MaybeUninit<*mut SinewCharacter>>,
) -> SinewStatus {
    let open = |file: &SinewFile| -> Outcome<(&str, &[u8])> {
        Ok(unsafe { (string(file.path, "path")?, array(file.bytes, file.length, "bytes")?) })
    };
    let read = || {
        let Some((first, named)) = unsafe { array(files, length, "files") }?.split_first() else {
            return Err(SinewStatus::WrongSize.because("`files` must start with a controller"));
        };
        let mut resolver = MemoryResolver::new();
        for file in named {
            let (path, bytes) = open(file)?;
            resolver = resolver.with(path, bytes);
        }
        let (name, bytes) = open(first)?;
        Ok(sinew::read(bytes, name, &resolver)?.into())
    };
    report(|| create(out, read))
}

/// Frees it. What was made from it goes on working.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_free(character: Option<Box<SinewCharacter>>) {
    drop(character);
}

/// Says what it has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_info(
    character: Option<&SinewCharacter>,
    out: *mut SinewCharacterInfo,
) -> SinewStatus {
    report(|| {
        let SinewCharacter { inner, warnings } = given(character, "character")?;
        let info = SinewCharacterInfo {
            size: size_of::<SinewCharacterInfo>(),
            joint_count: inner.rig().joints().len(),
            morph_count: inner.rig().morphs().len(),
            warnings: warnings.as_str().into(),
        };
        unsafe { fill(out, info) }
    })
}

/// Describes a joint. Every array with an item for each joint is in this order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_joint(
    character: Option<&SinewCharacter>,
    index: usize,
    out: *mut SinewJoint,
) -> SinewStatus {
    report(|| {
        let joints = given(character, "character")?.inner.rig().joints();
        let joint = &joints[within(index, joints.len(), "joint")?];
        let joint = SinewJoint {
            size: size_of::<SinewJoint>(),
            name: joint.name.as_str().into(),
            parent: joint.parent.map_or(-1, |parent| parent as i32),
            rest: joint.rest.into(),
        };
        unsafe { fill(out, joint) }
    })
}

/// Describes a morph. Every array with an item for each morph is in this order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_morph(
    character: Option<&SinewCharacter>,
    index: usize,
    out: *mut SinewMorph,
) -> SinewStatus {
    report(|| {
        let morphs = given(character, "character")?.inner.rig().morphs();
        let morph = &morphs[within(index, morphs.len(), "morph")?];
        let (size, name) = (size_of::<SinewMorph>(), morph.name.as_str().into());
        unsafe { fill(out, SinewMorph { size, name, joint: morph.joint }) }
    })
}

/// Finds a joint's index by its name, or by the end of its path (`Front/Wheel`) if names repeat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_find_joint(
    character: Option<&SinewCharacter>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<usize>>,
) -> SinewStatus {
    report(|| {
        let rig = given(character, "character")?.inner.rig();
        put(out, rig.joint(unsafe { string(name, "name") }?)?)
    })
}
