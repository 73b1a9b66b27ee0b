// The elements as tags: their classes, attributes and events.

import type { BlackjackElement } from "../types/elements/blackjack.js";
import type { BoardElement } from "../types/elements/board.js";
import type { CrapsElement } from "../types/elements/craps.js";
import type { CrazyEightsElement } from "../types/elements/crazy-eights.js";
import type { GuessElement } from "../types/elements/guess.js";
import type { MemoryElement } from "../types/elements/memory.js";
import type { PlayElement } from "../types/elements/play.js";
import type { ReplayElement } from "../types/elements/replay.js";
import type { RouletteElement } from "../types/elements/roulette.js";
import type { SlotsElement } from "../types/elements/slots.js";
import type { SnakeElement } from "../types/elements/snake.js";
import type { Replay } from "../types/index.js";

type Count = number | `${number}`;

interface GameAttributes {
  "init-seed"?: string | number;
  "init-intro"?: "true" | "false";
}

type BoardProperties = "outbox" | "token" | "texts" | "format" | "rowAction";

export interface Attributes {
  "sameluck-blackjack": GameAttributes & { "init-hands"?: Count };
  "sameluck-board": Partial<Pick<BoardElement, BoardProperties>> & {
    game?: string;
    server?: string;
    board?: string;
    period?: string;
    rows?: Count;
  };
  "sameluck-craps": GameAttributes & { "init-bet"?: "pass" | "dont-pass" };
  "sameluck-crazy-eights": GameAttributes & { "init-seats"?: Count };
  "sameluck-guess": GameAttributes & { "init-max"?: Count };
  "sameluck-memory": GameAttributes & { "init-dealer"?: "shuffle" | "probing" };
  "sameluck-play": Partial<Pick<PlayElement, "token">> & {
    game?: string;
    server?: string;
    board?: string;
    name?: string;
  };
  "sameluck-replay": Partial<Pick<ReplayElement, "replay" | "rules" | "draw">> & {
    game?: string;
    server?: string;
    board?: string;
    period?: string;
    run?: Count;
    pace?: Count;
    paused?: boolean | "";
  };
  "sameluck-roulette": GameAttributes & {
    "init-wheel"?: "european" | "american";
    "init-bet"?: string;
  };
  "sameluck-slots": GameAttributes;
  "sameluck-snake": GameAttributes;
}

export type StartEvent = CustomEvent<{ seed?: string; scores?: number[]; replay?: Replay }>;
export type EndEvent = CustomEvent<{ seed?: string; scores: number[]; replay?: Replay }>;

declare global {
  interface HTMLElementTagNameMap {
    "sameluck-blackjack": BlackjackElement;
    "sameluck-board": BoardElement;
    "sameluck-craps": CrapsElement;
    "sameluck-crazy-eights": CrazyEightsElement;
    "sameluck-guess": GuessElement;
    "sameluck-memory": MemoryElement;
    "sameluck-play": PlayElement;
    "sameluck-replay": ReplayElement;
    "sameluck-roulette": RouletteElement;
    "sameluck-slots": SlotsElement;
    "sameluck-snake": SnakeElement;
  }

  interface GlobalEventHandlersEventMap {
    "sameluck-start": StartEvent;
    "sameluck-end": EndEvent;
  }
}
