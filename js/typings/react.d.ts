// The entry `sameluck/elements/react`: the tags in React's JSX.

import type { DetailedHTMLProps, HTMLAttributes } from "react";
import type { Attributes, EndEvent, StartEvent } from "./tags.js";

type Own<Element> = DetailedHTMLProps<HTMLAttributes<Element>, Element> & {
  "onsameluck-start"?: (event: StartEvent) => void;
  "onsameluck-end"?: (event: EndEvent) => void;
};

type Tags = { [Tag in keyof Attributes]: Attributes[Tag] & Own<HTMLElementTagNameMap[Tag]> };

declare module "react" {
  namespace JSX {
    interface IntrinsicElements extends Tags {}
  }
}
