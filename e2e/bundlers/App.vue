<script setup lang="ts">
import { ref } from "vue";
import "sameluck/elements/guess";
import "sameluck/elements/vue";

const score = ref(0);
</script>

<template>
  <main>
    <sameluck-guess init-seed="4711" @sameluck-end="score = $event.detail.scores[0]" />
    <p>Score: {{ score }}</p>
    <!-- @vue-expect-error there is no such wheel -->
    <sameluck-roulette v-if="score < 0" init-wheel="square" />
  </main>
</template>
