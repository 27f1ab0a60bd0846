import { X } from "lucide-react";
import { createStore } from "./store";

interface Message {
  text: string;
  kind: "note" | "error";
}

const messages = createStore<Message[]>([]);
const dismiss = (message: Message) => messages.set(messages.get().filter((own) => own !== message));

export const sentence = (text: string) =>
  text.replace(/^\p{Ll}(?=\p{Ll}* )/u, (first) => first.toUpperCase());

/** An error stays longer than a note. */
export function tell(text: string, kind: Message["kind"] = "note"): void {
  const message = { text: sentence(text), kind };
  messages.set([...messages.get().filter((own) => own.text !== message.text), message].slice(-3));
  setTimeout(dismiss, kind === "note" ? 4000 : 15000, message);
}

export function Messages() {
  return (
    <div className="messages" role="status">
      {messages
        .useValue((all) => all)
        .map((message) => (
          <p key={message.text} className={message.kind}>
            <span>{message.text}</span>
            <button type="button" className="bare" aria-label="Dismiss" onClick={() => dismiss(message)}>
              <X />
            </button>
          </p>
        ))}
    </div>
  );
}
