// The entry `sameluck/elements/vue`: the tags in Vue's templates.

import type { HTMLAttributes, PublicProps } from "vue";
import type { Attributes, EndEvent, StartEvent } from "./tags.js";

/** Vue's checker names an attribute in camel case. */
type Camel<Name> = Name extends `${infer First}-${infer Rest}`
  ? `${First}${Capitalize<Rest>}`
  : Name;

type Props<Own> = { [Name in keyof Own as Camel<Name>]: Own[Name] } & HTMLAttributes &
  PublicProps & {
    onSameluckStart?: (event: StartEvent) => void;
    onSameluckEnd?: (event: EndEvent) => void;
  };

type Tags = {
  [Tag in keyof Attributes]: new () => HTMLElementTagNameMap[Tag] & {
    $props: Props<Attributes[Tag]>;
  };
};

declare module "vue" {
  interface GlobalComponents extends Tags {}
}
