//! What ufbx is asked to do, and what its complaints mean.

use std::borrow::Cow;

use ufbx::{AllocatorOpts, CoordinateAxes, ErrorType, LoadOpts, SceneRoot, WarningType};

use crate::model::{FbxNodes, Import};
use crate::{Error, ErrorKind, Format, Place, WarningKind, limits, text};

pub(super) fn scene(bytes: &[u8], import: &Import) -> Result<SceneRoot, Error> {
    let text = (!bytes.starts_with(Format::BINARY_FBX)).then(|| ascii(bytes)).transpose()?;
    let bytes = text.as_deref().map_or(bytes, str::as_bytes);
    let scene = ufbx::load_memory(bytes, options(import)).map_err(|e| error(&e, import))?;
    import.reserve::<u8>(scene.metadata.result_memory_used)?;
    for warning in &scene.metadata.warnings {
        let problem = match warning.type_ {
            WarningType::TruncatedArray => "a list of numbers is shorter than it should be",
            WarningType::IndexClamped => "an index is out of range, so the last item was used",
            WarningType::UnsupportedVersion => "this version of FBX is unknown",
            _ => continue,
        };
        let element = scene.elements.get(warning.element_id as usize);
        let named = element.filter(|element| !element.name.is_empty());
        let place = named.map_or(Place::File, |element| format!("`{}`", element.name).into());
        let message = format!("{problem}; if the model looks wrong, export it again");
        import.warn(WarningKind::Repaired, place, message);
    }
    Ok(scene)
}

fn ascii(bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
    let mut text = text::decode_padded(bytes);
    // ufbx ends a comment only at a line feed.
    if !text.contains('\n') {
        text = text.replace('\r', "\n").into();
    }
    // ufbx would read a cut file as far as it goes, and return objects that nothing joins.
    let connects = |line: &str| line.contains("Connections:") && line.contains('{');
    if !text.lines().any(connects) || text.lines().map(braces_opened).sum::<isize>() > 0 {
        let end = Place::Line(text.lines().count());
        return Err(Error::malformed("the file is cut short").at(end));
    }
    Ok(text)
}

/// How many more braces a line opens than it closes, outside its strings and its comment.
fn braces_opened(line: &str) -> isize {
    let code = line.split('"').step_by(2).flat_map(str::bytes).take_while(|&byte| byte != b';');
    code.map(|byte| isize::from(byte == b'{') - isize::from(byte == b'}')).sum()
}

fn options(import: &Import) -> LoadOpts<'static> {
    let settings = import.settings;
    LoadOpts {
        temp_allocator: allocator(import),
        result_allocator: allocator(import),
        file_format: ufbx::FileFormat::Fbx,
        node_depth_limit: settings.limits.depth.try_into().unwrap_or(u32::MAX),
        ignore_embedded: !settings.meshes,
        clean_skin_weights: true,
        // The default converts nothing.
        target_axes: match settings.up_axis {
            None => CoordinateAxes::right_handed_y_up(),
            Some(_) => CoordinateAxes::default(),
        },
        handedness_conversion_axis: ufbx::MirrorAxis::X,
        space_conversion: ufbx::SpaceConversion::AdjustTransforms,
        inherit_mode_handling: match settings.fbx_nodes {
            FbxNodes::Tidied => ufbx::InheritModeHandling::Compensate,
            FbxNodes::Verbatim { .. } => ufbx::InheritModeHandling::Preserve,
        },
        pivot_handling: ufbx::PivotHandling::AdjustToPivot,
        ..LoadOpts::default()
    }
}

pub(super) fn allocator(import: &Import) -> AllocatorOpts {
    // To ufbx, 0 means no limit.
    let memory_limit = import.spare_bytes().max(1).try_into().unwrap_or(usize::MAX);
    AllocatorOpts { memory_limit, ..AllocatorOpts::default() }
}

pub(super) fn error(error: &ufbx::Error, import: &Import) -> Error {
    match error.type_ {
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => import.out_of_bytes(),
        ErrorType::NodeDepthLimit => {
            let most = import.limits().depth;
            limits::passed(format!("its nodes nest deeper than the `depth` limit allows, {most}"))
        }
        ErrorType::UnsupportedVersion => Error::new(
            ErrorKind::Unsupported,
            "its FBX version is unknown",
            "export it as FBX 2020",
        ),
        ErrorType::TruncatedFile => Error::malformed("the file is cut short"),
        _ => Error::malformed(format!(
            "its FBX data is broken ({})",
            error.description.to_lowercase()
        )),
    }
}
