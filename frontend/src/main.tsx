import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { queryClient } from "./api/cache";
import { App } from "./shell/App";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/overview.css";
import "./styles/page.css";
import "./styles/correction.css";
import "./styles/screens.css";

createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <App />
  </QueryClientProvider>,
);
