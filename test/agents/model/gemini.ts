import type { Api } from "./turn.js";

export const gemini: Api = {
  route: /:streamGenerateContent(\?|$)/,
  events(turn, id) {
    const parts =
      typeof turn === "string"
        ? [{ text: turn }]
        : turn.map(({ name, input }) => ({ functionCall: { name, args: input } }));
    return [
      {
        responseId: id,
        candidates: [{ index: 0, content: { role: "model", parts }, finishReason: "STOP" }],
        usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 10, totalTokenCount: 20 },
      },
    ];
  },
};
