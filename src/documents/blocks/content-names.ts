import { callerFrame, placedFrame, slotContent } from "../built-ins.ts";
import { capture, type Frame } from "../frame.ts";
import { scan } from "../syntax/scan.ts";
import type { Operations } from "./operations.ts";

/** Code that mentions one of these may run other steps inside its own. */
export const RENDERING_NAME = /\b(?:render|renderChildren|useContent)\b/;

/** The names with which code renders Markdown. */
export function contentNames(frame: Frame, operations: Operations): object {
  const renderText = async (markdown: unknown): Promise<string> => {
    if (typeof markdown !== "string") throw new TypeError("render takes Markdown as a string");
    // The ancestors stay, so that a component which renders its own tag is still a cycle.
    return capture(await scan(markdown), { ...callerFrame(frame), ancestors: frame.ancestors });
  };
  return {
    render: (markdown: unknown) => operations.of("render", renderText(markdown)),
    renderChildren: () => operations.of("renderChildren", capture(frame.caller?.children ?? [], callerFrame(frame))),
    useContent: (slot?: string) => operations.of("useContent", capture(slotContent(frame, slot), placedFrame(frame))),
  };
}
