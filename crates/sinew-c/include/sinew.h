// Sinew: character animation for games. MIT OR Apache-2.0.
// Generated from the crate sinew-c by cbindgen; do not edit.
//
// - A function that returns a status leaves its reason for sinew_last_error when it fails, and then
//   has changed nothing, except that an object that it was to make is NULL.
// - A NULL argument is an error, except to the _free functions and for an array of length 0.
//   Any other pointer must be valid for its type and length.
// - Strings that go in are UTF-8 and end in a zero. Those that come out are a SinewText.
// - A struct that starts with `size` may gain fields in later versions: set that to its sizeof,
//   also when it is to be filled. All other structs stay as they are.
// - Objects may move between threads, and be shared by calls that take them as const.
// - Space is right-handed and Y up, in metres and seconds.

#ifndef SINEW_H
#define SINEW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The version of this header. It rises when something is added; nothing is changed or removed.
#define SINEW_API_VERSION 1

// How a call went. Later versions may add failures.
enum SinewStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It was done.
  SINEW_STATUS_OK = 0,
  // A pointer is NULL.
  SINEW_STATUS_NULL = 1,
  // An array has the wrong length, or a struct the wrong `size`.
  SINEW_STATUS_WRONG_SIZE = 2,
  // An index is past the end, or a count past a limit.
  SINEW_STATUS_OUT_OF_RANGE = 3,
  // A number is not usable, a constant is unknown, or a string is not UTF-8.
  SINEW_STATUS_INVALID_VALUE = 4,
  // Nothing has that name.
  SINEW_STATUS_UNKNOWN_NAME = 5,
  // A handle or an animator belongs to another character, or a parameter has another type.
  SINEW_STATUS_MISMATCH = 6,
  // A file or a snapshot cannot be read, or has errors.
  SINEW_STATUS_BAD_DATA = 7,
  // The controller or the rig does not allow it.
  SINEW_STATUS_REFUSED = 8,
  // A bug in Sinew. Free the objects that the call could change.
  SINEW_STATUS_PANIC = 9,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewStatus SinewStatus;
#else
typedef int32_t SinewStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an event reports. Later versions may add kinds.
enum SinewEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A moment was passed.
  SINEW_EVENT_KIND_MOMENT = 0,
  // A window opened. Exactly one of the next two will follow.
  SINEW_EVENT_KIND_BEGIN = 1,
  // A window closed at its end.
  SINEW_EVENT_KIND_END = 2,
  // A window closed early, because its clip stopped counting.
  SINEW_EVENT_KIND_INTERRUPTED = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SinewEventKind SinewEventKind;
#else
typedef int32_t SinewEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// One running character: its parameters, and where it is in each layer.
typedef struct SinewAnimator SinewAnimator;

// A controller with its model and clips. Immutable, and shared by all that is made from it.
typedef struct SinewCharacter SinewCharacter;

// Animators whose poses are computed eight at a time. Each gets the same bits as it would alone.
typedef struct SinewCrowd SinewCrowd;

// Every joint's transform and every morph's weight. It is a buffer, not a character's state: one
// pose can serve many animators in turn.
typedef struct SinewPose SinewPose;

// The results of one advance. Reuse it, for any number of animators, and nothing is allocated.
typedef struct SinewStep SinewStep;

// A handle to a state.
typedef struct SinewStateId {
  // Equal for equal handles.
  uint64_t bits;
} SinewStateId;

// A handle to a layer.
typedef struct SinewLayerId {
  // Equal for equal handles.
  uint64_t bits;
} SinewLayerId;

// What an animator leaves undone while it is not visible: one of the `SINEW_CULLING_` constants.
typedef uint32_t SinewCulling;

// UTF-8 that does not end in a zero: print it with `"%.*s", (int)text.length, text.data`.
typedef struct SinewText {
  // Never NULL.
  const char *data;
  // In bytes.
  size_t length;
} SinewText;

// What one layer is doing. Its text lasts until the animator is freed or given another character.
typedef struct SinewLayerInfo {
  // Set this to `sizeof(SinewLayerInfo)`.
  size_t size;
  // The state that it is in; during a fade, the source.
  struct SinewStateId state;
  // The destination of the running fade, or else the same as `state`.
  struct SinewStateId next;
  // The path of `state`.
  struct SinewText state_path;
  // The path of `next`.
  struct SinewText next_path;
  // The loops that `state` has played.
  double normalized_time;
  // How far the fade has come, from 0 to 1; -1 if there is none.
  float progress;
  // The layer's weight.
  float weight;
} SinewLayerInfo;

// A file in memory.
typedef struct SinewFile {
  // As a controller names it, from the controller's folder.
  const char *path;
  // Its content.
  const uint8_t *bytes;
  // In bytes.
  size_t length;
} SinewFile;

// What a character has. Its text lasts as long as the character.
typedef struct SinewCharacterInfo {
  // Set this to `sizeof(SinewCharacterInfo)`.
  size_t size;
  // Every node of the model is a joint. Parents come before their children.
  size_t joint_count;
  // One for each blend shape.
  size_t morph_count;
  // Likely mistakes in the controller, and what was repaired in its files.
  struct SinewText warnings;
} SinewCharacterInfo;

// A scale, then a rotation, then a translation.
typedef struct SinewTransform {
  // In the parent's units.
  float translation[3];
  // A unit quaternion: x, y, z, w.
  float rotation[4];
  // Along its own axes.
  float scale[3];
} SinewTransform;

// One joint. Its text lasts as long as the character.
typedef struct SinewJoint {
  // Set this to `sizeof(SinewJoint)`.
  size_t size;
  // May be empty or repeated.
  struct SinewText name;
  // The index of an earlier joint, or -1 for a root.
  int32_t parent;
  // Its place within the parent when nothing animates it.
  struct SinewTransform rest;
} SinewJoint;

// One blend shape. Its text lasts as long as the character.
typedef struct SinewMorph {
  // Set this to `sizeof(SinewMorph)`.
  size_t size;
  // Its name, or its number within the mesh.
  struct SinewText name;
  // The joint that carries the mesh.
  size_t joint;
} SinewMorph;

// A share of a crowd's update.
typedef void (*SinewTask)(void *context);

// Your job system. It calls `task(context)` `count` times, on any threads, and returns once all
// those calls have. It must not throw, nor use the crowd.
typedef void (*SinewScheduler)(void *user, size_t count, SinewTask task, void *context);

// The top three rows of a 4x4 matrix that multiplies column vectors.
typedef struct SinewAffine {
  // Each row ends with its component of the translation.
  float rows[3][4];
} SinewAffine;

// What a crowd holds. Its pointer lasts until a member is added or removed.
typedef struct SinewCrowdInfo {
  // Set this to `sizeof(SinewCrowdInfo)`.
  size_t size;
  // The number of characters.
  size_t member_count;
  // In the latest update, for `sinew_crowd_event`.
  size_t event_count;
  // Every joint's model matrix, for one member after another.
  const struct SinewAffine *model_matrices;
  // Members times joints.
  size_t matrix_count;
} SinewCrowdInfo;

// A move and a turn, in the frame that the character had before them.
typedef struct SinewRootMotion {
  // In the model's units.
  float translation[3];
  // Radians about +Y, which is to the character's left.
  float yaw;
} SinewRootMotion;

// One member of a crowd. Its pointers last until a member is added or removed.
typedef struct SinewMemberInfo {
  // Set this to `sizeof(SinewMemberInfo)`.
  size_t size;
  // A model matrix for each joint.
  const struct SinewAffine *model_matrices;
  // A weight for each morph.
  const float *morph_weights;
  // In the latest update.
  struct SinewRootMotion root_motion;
} SinewMemberInfo;

// Something that happened in a clip. What it does not carry is empty or 0. Its text lasts until
// its step or crowd is next changed.
typedef struct SinewEvent {
  // Set this to `sizeof(SinewEvent)`.
  size_t size;
  // The event's or the window's name.
  struct SinewText name;
  // The string that it carries.
  struct SinewText value;
  // The asset that it refers to.
  struct SinewText asset;
  // The clip that it is in.
  struct SinewText clip;
  // The path of the state that plays the clip.
  struct SinewText state;
  // The index of that state's layer.
  size_t layer;
  // In a crowd, the index of the character.
  size_t member;
  // Whether it is a moment or the edge of a window.
  SinewEventKind kind;
  // What `sinew_name_hash` gives for its name.
  int32_t name_hash;
  // The whole number that it carries.
  int32_t int_value;
  // The number that it carries.
  float float_value;
  // The clip's weight within its layer.
  float weight;
} SinewEvent;

// A humanoid's hand or foot: one of the `SINEW_LIMB_` constants.
typedef uint32_t SinewLimb;

// Where a hand or foot should be, in the world. Weights run from 0 to 1; all zeros ask for nothing.
typedef struct SinewGoal {
  // Set this to `sizeof(SinewGoal)`.
  size_t size;
  // Of the wrist or ankle.
  float position[3];
  // How much of the way it goes.
  float position_weight;
  // A quaternion, which may be left as zeros if it has no weight.
  float rotation[4];
  // At 0 the hand or foot keeps its animated rotation within its parent.
  float rotation_weight;
  // A point for the elbow or knee to face.
  float hint[3];
  // How much the hint counts.
  float hint_weight;
} SinewGoal;

// A point in the world to look at. Each other number runs from 0 to 1; all zeros ask for nothing.
typedef struct SinewLookAt {
  // Set this to `sizeof(SinewLookAt)`.
  size_t size;
  // The point.
  float position[3];
  // Multiplies the three below.
  float weight;
  // How much of the turn the spine makes.
  float body;
  // How much of what is left the neck and head make.
  float head;
  // How much of what is left then the eyes make.
  float eyes;
  // How near the gaze stays to the animation: 0 is free, and 0.5 allows 90 degrees each way.
  float clamp;
} SinewLookAt;

// How feet are fitted to the ground.
typedef struct SinewFooting {
  // Set this to `sizeof(SinewFooting)`.
  size_t size;
  // From 0, as animated, to 1. Fade it out while the character is in the air.
  float weight;
  // How far above and below the ground is looked for, in leg lengths; 0 for the default.
  float reach;
  // The furthest that a foot tilts, in radians; 0 for the default.
  float max_tilt;
} SinewFooting;

// A ray to cast at the ground, in the world.
typedef struct SinewRay {
  // Where it starts.
  float origin[3];
  // Of unit length.
  float direction[3];
  // How far it goes.
  float length;
} SinewRay;

// Where a ray met the ground, in the world.
typedef struct SinewHit {
  // The point that it met.
  float point[3];
  // The ground's normal there.
  float normal[3];
} SinewHit;

// Your physics. It fills `hit` and returns true, or returns false if the ray meets nothing.
// It must not throw, nor use the animator or the step.
typedef bool (*SinewRayCast)(void *user, const struct SinewRay *ray, struct SinewHit *hit);

// What is to reach a target: one of the `SINEW_MATCH_PART_` constants.
typedef uint32_t SinewMatchPart;

// A place in the world for a part of the character to reach, by bending the root motion.
typedef struct SinewTargetMatch {
  // Set this to `sizeof(SinewTargetMatch)`.
  size_t size;
  // For `SINEW_MATCH_PART_JOINT`, its index.
  size_t joint;
  // What is to get there.
  SinewMatchPart part;
  // For `SINEW_MATCH_PART_LIMB`, which one.
  SinewLimb limb;
  // Where.
  float position[3];
  // How much of the error is made up along each of the character's own axes, from 0 to 1.
  float position_weights[3];
  // A quaternion whose heading is met, which may be left as zeros if it has no weight.
  float rotation[4];
  // How much of the turn is made, from 0 to 1.
  float rotation_weight;
  // The normalised time at which the root starts to leave the clip's path.
  float start;
  // The normalised time at which the part is there.
  float end;
} SinewTargetMatch;

// A handle to a float parameter.
typedef struct SinewFloatId {
  // Equal for equal handles.
  uint64_t bits;
} SinewFloatId;

// A handle to an int parameter.
typedef struct SinewIntId {
  // Equal for equal handles.
  uint64_t bits;
} SinewIntId;

// A handle to a bool parameter.
typedef struct SinewBoolId {
  // Equal for equal handles.
  uint64_t bits;
} SinewBoolId;

// A handle to a trigger.
typedef struct SinewTriggerId {
  // Equal for equal handles.
  uint64_t bits;
} SinewTriggerId;

// A handle to a named curve.
typedef struct SinewCurveId {
  // Equal for equal handles.
  uint64_t bits;
} SinewCurveId;

// What a step holds.
typedef struct SinewStepInfo {
  // Set this to `sizeof(SinewStepInfo)`.
  size_t size;
  // For `sinew_step_event`.
  size_t event_count;
  // How far the clips would move the character. Nothing moves unless the game applies it.
  struct SinewRootMotion root_motion;
  // How much gravity the game should apply: 0 while the root motion sets the height, else 1.
  float gravity_weight;
} SinewStepInfo;

// Nothing. An animator starts with this.
#define SINEW_CULLING_NEVER 0

// The pose. States, events, curves and root motion go on.
#define SINEW_CULLING_POSE 1

// Everything: time stands still.
#define SINEW_CULLING_COMPLETELY 2

// The left ankle.
#define SINEW_LIMB_LEFT_FOOT 0

// The right ankle.
#define SINEW_LIMB_RIGHT_FOOT 1

// The left wrist.
#define SINEW_LIMB_LEFT_HAND 2

// The right wrist.
#define SINEW_LIMB_RIGHT_HAND 3

// The character itself.
#define SINEW_MATCH_PART_ROOT 0

// A humanoid's hips.
#define SINEW_MATCH_PART_BODY 1

// A humanoid's hand or foot.
#define SINEW_MATCH_PART_LIMB 2

// Any joint of any rig.
#define SINEW_MATCH_PART_JOINT 3

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's `SINEW_API_VERSION`, which must be at least the header's.
uint32_t sinew_api_version(void);

// Makes an animator, in each layer's start state.
SinewStatus sinew_animator_new(const struct SinewCharacter *character, struct SinewAnimator **out);

// Frees one from `sinew_animator_new`, but never a crowd's.
void sinew_animator_free(struct SinewAnimator *animator);

// Lets `dt` seconds pass, and fills `step` with the events, curves and root motion.
SinewStatus sinew_animator_advance(struct SinewAnimator *animator,
                                   float dt,
                                   struct SinewStep *step);

// Computes the pose that the last advance decided on. Skipping it changes no state, event, curve
// or root motion. A culled animator leaves `pose` as it was, which may be another character's.
SinewStatus sinew_animator_evaluate(struct SinewAnimator *animator, struct SinewPose *pose);

// Switches to a state at once, in the next advance. If it is playing already, it continues.
SinewStatus sinew_animator_play(struct SinewAnimator *animator, struct SinewStateId state);

// Fades to a state over `seconds`, from the next advance. If it is playing already, it continues.
SinewStatus sinew_animator_cross_fade(struct SinewAnimator *animator,
                                      struct SinewStateId state,
                                      float seconds);

// Fades to a state over `seconds`, which may be 0, and starts it afresh at `normalized_time`.
SinewStatus sinew_animator_cross_fade_at_normalized(struct SinewAnimator *animator,
                                                    struct SinewStateId state,
                                                    float seconds,
                                                    float normalized_time);

// Sets a layer's weight. Above 1 exaggerates, below 0 counts as 0, and the first layer's stays 1.
SinewStatus sinew_animator_set_layer_weight(struct SinewAnimator *animator,
                                            struct SinewLayerId layer,
                                            float weight);

// Scales every later `dt`, and so fades too.
SinewStatus sinew_animator_set_speed(struct SinewAnimator *animator, float speed);

// Chooses what is skipped while it is not visible.
SinewStatus sinew_animator_set_culling(struct SinewAnimator *animator, SinewCulling culling);

// Says whether the character can be seen, as it can at first.
SinewStatus sinew_animator_set_visible(struct SinewAnimator *animator, bool is_visible);

// Runs another character's controller from now on: an override, or a reloaded file. Whatever has
// the same name carries on, even mid-fade. A crowd's member is posed only
// while it has as many joints and morphs as the crowd's model.
SinewStatus sinew_animator_set_character(struct SinewAnimator *animator,
                                         const struct SinewCharacter *character);

// Says what a layer is doing.
SinewStatus sinew_animator_layer(const struct SinewAnimator *animator,
                                 struct SinewLayerId layer,
                                 struct SinewLayerInfo *out);

// Loads a controller's file with all that it names, or a cooked file.
SinewStatus sinew_character_load(const char *path, struct SinewCharacter **out);

// Loads from memory. `files[0]` is the controller or the cooked file, and the rest are those that
// it names. None is needed once this returns.
SinewStatus sinew_character_read(const struct SinewFile *files,
                                 size_t length,
                                 struct SinewCharacter **out);

// Frees it. What was made from it goes on working.
void sinew_character_free(struct SinewCharacter *character);

// Says what it has.
SinewStatus sinew_character_info(const struct SinewCharacter *character,
                                 struct SinewCharacterInfo *out);

// Describes a joint. Every array with an item for each joint is in this order.
SinewStatus sinew_character_joint(const struct SinewCharacter *character,
                                  size_t index,
                                  struct SinewJoint *out);

// Describes a morph. Every array with an item for each morph is in this order.
SinewStatus sinew_character_morph(const struct SinewCharacter *character,
                                  size_t index,
                                  struct SinewMorph *out);

// Finds a joint's index by its name, or by the end of its path (`Front/Wheel`) if names repeat.
SinewStatus sinew_find_joint(const struct SinewCharacter *character, const char *name, size_t *out);

// Makes `count` new characters. A crowd has at most 16,777,216 joints in all.
SinewStatus sinew_crowd_new(const struct SinewCharacter *character,
                            size_t count,
                            struct SinewCrowd **out);

// Frees it and its members.
void sinew_crowd_free(struct SinewCrowd *crowd);

// Adds a copy of an animator of the same model, as the last member.
SinewStatus sinew_crowd_push(struct SinewCrowd *crowd, const struct SinewAnimator *animator);

// Removes a member, whose index the last one takes. The latest events are dropped.
SinewStatus sinew_crowd_swap_remove(struct SinewCrowd *crowd, size_t member);

// Lends a member, to direct, until the next call that can change the crowd. Do not free it.
SinewStatus sinew_crowd_animator(struct SinewCrowd *crowd,
                                 size_t member,
                                 struct SinewAnimator **out);

// Advances and poses everyone, on this thread.
SinewStatus sinew_crowd_update(struct SinewCrowd *crowd, float dt);

// Advances and poses everyone, as `tasks` tasks that `scheduler` runs; it is also handed `user`.
// A few tasks for each thread even out the load. The results do not depend on their number.
SinewStatus sinew_crowd_update_parallel(struct SinewCrowd *crowd,
                                        float dt,
                                        size_t tasks,
                                        SinewScheduler scheduler,
                                        void *user);

// Says what it holds.
SinewStatus sinew_crowd_info(const struct SinewCrowd *crowd, struct SinewCrowdInfo *out);

// Gives a member's pose and root motion.
SinewStatus sinew_crowd_member(const struct SinewCrowd *crowd,
                               size_t member,
                               struct SinewMemberInfo *out);

// Gives an event of the latest update. They come in order of member.
SinewStatus sinew_crowd_event(const struct SinewCrowd *crowd, size_t index, struct SinewEvent *out);

// Says where the character stands in the world. Root motion carries that along, so call this
// whenever anything else moves the character. Until then, the world is its own model space.
SinewStatus sinew_animator_set_placement(struct SinewAnimator *animator,
                                         const struct SinewTransform *placement);

// Sets the goal of a hand or foot, on a layer that has an IK pass. It holds until it is set again.
SinewStatus sinew_animator_set_goal(struct SinewAnimator *animator,
                                    struct SinewLayerId layer,
                                    SinewLimb limb,
                                    const struct SinewGoal *goal);

// Sets what it looks at, on a layer that has an IK pass. It holds until it is set again.
SinewStatus sinew_animator_set_look_at(struct SinewAnimator *animator,
                                       struct SinewLayerId layer,
                                       const struct SinewLookAt *look_at);

// Looks for the ground under each foot with `cast`, which is handed `user`, for the next pose to
// stand on. Call it each frame, once the character has moved. `step` only lends working space.
SinewStatus sinew_animator_place_feet(struct SinewAnimator *animator,
                                      float dt,
                                      struct SinewStep *step,
                                      const struct SinewFooting *footing,
                                      SinewRayCast cast,
                                      void *user);

// Bends the root motion, over a window of the state that `layer` is in, so that a character who
// now stands at `placement` reaches a target. Leaving the state ends the match.
SinewStatus sinew_animator_match_target(struct SinewAnimator *animator,
                                        struct SinewLayerId layer,
                                        const struct SinewTransform *placement,
                                        const struct SinewTargetMatch *target);

// Says whether a match is waiting for its window, or is in it.
SinewStatus sinew_animator_is_matching_target(const struct SinewAnimator *animator, bool *out);

// Ends any match, and leaves the character where it is.
SinewStatus sinew_animator_interrupt_match(struct SinewAnimator *animator);

// Ends any match, and has the next root motion take the character all the way.
SinewStatus sinew_animator_complete_match(struct SinewAnimator *animator);

// Finds a float parameter.
SinewStatus sinew_find_float(const struct SinewCharacter *character,
                             const char *name,
                             struct SinewFloatId *out);

// Finds an int parameter.
SinewStatus sinew_find_int(const struct SinewCharacter *character,
                           const char *name,
                           struct SinewIntId *out);

// Finds a bool parameter.
SinewStatus sinew_find_bool(const struct SinewCharacter *character,
                            const char *name,
                            struct SinewBoolId *out);

// Finds a trigger.
SinewStatus sinew_find_trigger(const struct SinewCharacter *character,
                               const char *name,
                               struct SinewTriggerId *out);

// Finds a layer.
SinewStatus sinew_find_layer(const struct SinewCharacter *character,
                             const char *name,
                             struct SinewLayerId *out);

// Finds the first state, in any layer, that has this path (`Combat/Slash`) or else this name.
SinewStatus sinew_find_state(const struct SinewCharacter *character,
                             const char *name,
                             struct SinewStateId *out);

// Finds a named curve.
SinewStatus sinew_find_curve(const struct SinewCharacter *character,
                             const char *name,
                             struct SinewCurveId *out);

// Like `sinew_find_state`, within one layer.
SinewStatus sinew_find_state_in(const struct SinewCharacter *character,
                                struct SinewLayerId layer,
                                const char *name,
                                struct SinewStateId *out);

// Gives Unity's hash of a name, to compare with an event's `name_hash`.
SinewStatus sinew_name_hash(const char *name, int32_t *out);

// Sets a float. One that the controller damps starts to follow the value.
SinewStatus sinew_animator_set_float(struct SinewAnimator *animator,
                                     struct SinewFloatId parameter,
                                     float value);

// Reads a float.
SinewStatus sinew_animator_get_float(const struct SinewAnimator *animator,
                                     struct SinewFloatId parameter,
                                     float *out);

// Sets an int.
SinewStatus sinew_animator_set_int(struct SinewAnimator *animator,
                                   struct SinewIntId parameter,
                                   int32_t value);

// Reads an int.
SinewStatus sinew_animator_get_int(const struct SinewAnimator *animator,
                                   struct SinewIntId parameter,
                                   int32_t *out);

// Sets a bool.
SinewStatus sinew_animator_set_bool(struct SinewAnimator *animator,
                                    struct SinewBoolId parameter,
                                    bool value);

// Reads a bool.
SinewStatus sinew_animator_get_bool(const struct SinewAnimator *animator,
                                    struct SinewBoolId parameter,
                                    bool *out);

// Sets a trigger, until a transition uses it or it expires.
SinewStatus sinew_animator_trigger(struct SinewAnimator *animator, struct SinewTriggerId trigger);

// Clears a trigger.
SinewStatus sinew_animator_reset_trigger(struct SinewAnimator *animator,
                                         struct SinewTriggerId trigger);

// Makes the rest pose of a character.
SinewStatus sinew_pose_new(const struct SinewCharacter *character, struct SinewPose **out);

// Frees it.
void sinew_pose_free(struct SinewPose *pose);

// Writes each joint's matrix into model space. `length` must be the number of joints.
SinewStatus sinew_pose_model_matrices(const struct SinewPose *pose,
                                      struct SinewAffine *out,
                                      size_t length);

// Writes each joint's transform within its parent. `length` must be the number of joints.
SinewStatus sinew_pose_local_transforms(const struct SinewPose *pose,
                                        struct SinewTransform *out,
                                        size_t length);

// Writes each morph's weight. `length` must be the number of morphs.
SinewStatus sinew_pose_morph_weights(const struct SinewPose *pose, float *out, size_t length);

// Sets a joint's transform within its parent, until the next evaluation.
SinewStatus sinew_pose_set_local(struct SinewPose *pose,
                                 size_t joint,
                                 const struct SinewTransform *transform);

// Makes `to` the same as `from`, for rollback. Between animators of one character that have been
// copied before, it allocates nothing.
SinewStatus sinew_animator_copy(struct SinewAnimator *to, const struct SinewAnimator *from);

// Saves all its state as versioned JSON, with no zero at the end, and writes its `length`. If that
// is more than `capacity`, the status is `SINEW_STATUS_WRONG_SIZE` and only `length` is written.
SinewStatus sinew_animator_snapshot(const struct SinewAnimator *animator,
                                    char *out,
                                    size_t capacity,
                                    size_t *length);

// Returns to what `sinew_animator_snapshot` wrote, in this or an earlier version of Sinew. It is
// refused if the controller lacks a layer, a state or a parameter that the snapshot has.
SinewStatus sinew_animator_restore(struct SinewAnimator *animator,
                                   const char *snapshot,
                                   size_t length);

// Why the latest call on this thread to fail did so, and what to do about it; "" if none has.
// It ends in a zero, and lasts until the next failure on this thread.
const char *sinew_last_error(void);

// Makes an empty step.
SinewStatus sinew_step_new(struct SinewStep **out);

// Frees it.
void sinew_step_free(struct SinewStep *step);

// Gives its root motion, and says how many events it has.
SinewStatus sinew_step_info(const struct SinewStep *step, struct SinewStepInfo *out);

// Gives an event. They come layer by layer, and in order within each clip.
SinewStatus sinew_step_event(const struct SinewStep *step, size_t index, struct SinewEvent *out);

// Gives a curve's value.
SinewStatus sinew_step_curve(const struct SinewStep *step, struct SinewCurveId curve, float *out);

// Moves a character's world transform, allowing for its rotation and scale.
SinewStatus sinew_root_motion_apply(const struct SinewRootMotion *motion,
                                    struct SinewTransform *transform);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SINEW_H */
