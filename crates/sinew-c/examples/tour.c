// One character that runs, waves, reaches, jumps and is rolled back, beside a crowd. It prints the
// events and a hash of every number, as tour.rs does through the Rust API and tour.mjs in
// WebAssembly.
//
//   tour CONTROLLER

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "sinew.h"

enum { TICKS = 300, MEMBERS = 11 };
static const float DT = 1.0F / 60.0F;

static void check(SinewStatus status) {
    if (status != SINEW_STATUS_OK) {
        fprintf(stderr, "%s\n", sinew_last_error());
        exit(EXIT_FAILURE);
    }
}

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (memory == NULL) {
        abort();
    }
    return memory;
}

// FNV-1a.
static uint32_t hash(uint32_t sum, const void *data, size_t length) {
    for (size_t i = 0; i < length; i++) {
        sum = (sum ^ ((const uint8_t *)data)[i]) * 16777619U;
    }
    return sum;
}

// A first call with no room finds the length.
static char *save(const SinewAnimator *animator, size_t *length) {
    sinew_animator_snapshot(animator, NULL, 0, length);
    char *saved = allocate(*length, 1);
    check(sinew_animator_snapshot(animator, saved, *length, length));
    return saved;
}

static void print_events(const SinewStep *step, size_t count, int tick) {
    for (size_t i = 0; i < count; i++) {
        SinewEvent event = {.size = sizeof event};
        check(sinew_step_event(step, i, &event));
        printf("%d: %.*s(%.*s)\n", tick, (int)event.name.length, event.name.data,
               (int)event.value.length, event.value.data);
    }
}

static void reach_and_look(SinewAnimator *animator, SinewLayerId layer) {
    SinewGoal goal = {.size = sizeof goal, .position = {0.25F, 1.25F, 0.25F}, .position_weight = 1};
    SinewLookAt look = {
        .size = sizeof look, .position = {2, 2, 1}, .weight = 1, .body = 0.25F, .head = 1};
    check(sinew_animator_set_goal(animator, layer, SINEW_LIMB_LEFT_HAND, &goal));
    check(sinew_animator_set_look_at(animator, layer, &look));
}

static SinewCrowd *crowd_at_many_speeds(const SinewCharacter *hero, SinewFloatId speed) {
    SinewCrowd *crowd = NULL;
    check(sinew_crowd_new(hero, MEMBERS, &crowd));
    for (size_t i = 0; i < MEMBERS; i++) {
        SinewAnimator *member = NULL;
        check(sinew_crowd_animator(crowd, i, &member));
        check(sinew_animator_set_float(member, speed, (float)i * 0.375F));
    }
    return crowd;
}

int main(int argc, char **argv) {
    SinewCharacter *hero = NULL;
    check(sinew_character_load(argc > 1 ? argv[1] : "mannequin.toml", &hero));
    SinewCharacterInfo rig = {.size = sizeof rig};
    check(sinew_character_info(hero, &rig));

    SinewFloatId speed;
    SinewTriggerId wave;
    SinewStateId jump;
    SinewLayerId base;
    check(sinew_find_float(hero, "speed", &speed));
    check(sinew_find_trigger(hero, "wave", &wave));
    check(sinew_find_state(hero, "Jump", &jump));
    check(sinew_find_layer(hero, "Base", &base));

    SinewAnimator *animator = NULL;
    SinewStep *step = NULL;
    SinewPose *pose = NULL;
    check(sinew_animator_new(hero, &animator));
    check(sinew_step_new(&step));
    check(sinew_pose_new(hero, &pose));
    SinewCrowd *crowd = crowd_at_many_speeds(hero, speed);

    SinewAffine *matrices = allocate(rig.joint_count, sizeof *matrices);
    float *morphs = allocate(rig.morph_count, sizeof *morphs);
    SinewTransform body = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
    char *saved = NULL;
    size_t saved_length = 0;
    uint32_t sum = 2166136261U;

    for (int tick = 1; tick <= TICKS; tick++) {
        if (tick == 10) {
            check(sinew_animator_set_float(animator, speed, 3.0F));
        } else if (tick == 40) {
            check(sinew_animator_trigger(animator, wave));
        } else if (tick == 70) {
            reach_and_look(animator, base);
        } else if (tick == 120) {
            check(sinew_animator_cross_fade(animator, jump, 0.25F));
        } else if (tick == 125) {
            saved = save(animator, &saved_length);
        } else if (tick == 200) {
            check(sinew_animator_restore(animator, saved, saved_length));
        }

        SinewStepInfo happened = {.size = sizeof happened};
        check(sinew_animator_advance(animator, DT, step));
        check(sinew_step_info(step, &happened));
        check(sinew_root_motion_apply(&happened.root_motion, &body));
        print_events(step, happened.event_count, tick);

        check(sinew_animator_evaluate(animator, pose));
        check(sinew_pose_model_matrices(pose, matrices, rig.joint_count));
        check(sinew_pose_morph_weights(pose, morphs, rig.morph_count));

        SinewCrowdInfo everyone = {.size = sizeof everyone};
        check(sinew_crowd_update(crowd, DT));
        check(sinew_crowd_info(crowd, &everyone));

        sum = hash(sum, &body, sizeof body);
        sum = hash(sum, matrices, rig.joint_count * sizeof *matrices);
        sum = hash(sum, morphs, rig.morph_count * sizeof *morphs);
        sum = hash(sum, everyone.model_matrices, everyone.matrix_count * sizeof *matrices);
        if (tick % 60 == 0) {
            printf("%d: hash %" PRIu32 "\n", tick, sum);
        }
    }

    free(saved);
    free(morphs);
    free(matrices);
    sinew_crowd_free(crowd);
    sinew_pose_free(pose);
    sinew_step_free(step);
    sinew_animator_free(animator);
    sinew_character_free(hero);
    return EXIT_SUCCESS;
}
