import { useMutation } from "@tanstack/react-query";
import { LogOut } from "lucide-react";
import { queryClient } from "../api/cache";
import { answer, api } from "../api/client";
import { outbox, unsaved } from "../api/outbox";
import { IconButton, Title, Waiting } from "../parts/parts";

export function SignIn() {
  const signIn = useMutation({
    mutationFn: (form: FormData) =>
      answer(
        api.POST("/api/session", {
          body: { name: `${form.get("name")}`, password: `${form.get("password")}` },
        }),
      ),
    onSuccess: () => queryClient.resetQueries(),
    meta: { showsItsError: true },
  });
  return (
    <main className="gate">
      <Title>Sign in to Reglet</Title>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          signIn.mutate(new FormData(event.currentTarget));
        }}
      >
        <label>
          Name
          <input name="name" autoComplete="username" required />
        </label>
        <label>
          Password
          <input name="password" type="password" autoComplete="current-password" required />
        </label>
        {signIn.error && <Waiting error={signIn.error} />}
        <button type="submit" className="primary" disabled={signIn.isPending}>
          Sign in
        </button>
      </form>
    </main>
  );
}

export function SignOut({ user, hasText }: { user: string; hasText?: boolean }) {
  const signOut = useMutation({
    mutationFn: async () => {
      await outbox.flush();
      // They would be saved under the name of whoever signs in next.
      if (Object.keys(unsaved.get()).length) throw new Error("Settle the lines that are not saved first.");
      await answer(api.DELETE("/api/session"));
    },
    onSuccess: () => location.assign("/"),
  });
  return (
    <IconButton label={`Sign out ${user}`} className="bare" onClick={() => signOut.mutate()}>
      <LogOut /> {hasText && `Sign out ${user}`}
    </IconButton>
  );
}
