// The script of the threads that only group spans into conversations.
import { offerShuffleTasks } from "./shuffle-tasks.js";

offerShuffleTasks();
