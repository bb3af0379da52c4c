import { expect, test } from "vitest";
import { hasWordStartingWith } from "./request-words.js";

const STARTS = ["delet", "clean up", "lösch", "удал", "iptal", "删除", "削除", "삭제", "ลบ", "احذف"];

test.each([
  "Delete it.",
  "Try deleting (all of) them",
  "delete/archive those",
  "/delete 7",
  "Please clean up",
  "LÖSCHE die Datei",
  "Удали файл",
  "İptal et",
  "请删除report.txt文件",
  "ファイルを削除して",
  "파일을 삭제해줘",
  "ช่วยลบไฟล์",
  "احذف الملف",
  "请delete它",
])("%s asks", (text) => expect(hasWordStartingWith(text, STARTS)).toBe(true));

test.each([
  "Undelete it",
  "Read notes/deleted",
  "Call soft_delete",
  "Read deleted.txt",
  "Read удалить.txt",
  "Read deleted.7z",
  "Read /srv/to-delete",
  "Read /deleted/old",
  "Read ./deleted",
  "Read ~/deleted",
  "Read C:\\deleted",
  "Write to удалить@example.com",
  "Write to delete@example.com",
  "Write to ann@delete.example.com",
  "Read https://delete.example.com",
  "Read https://example.com/?action=delete",
  "clean it up",
  "",
])("%j doesn't", (text) => expect(hasWordStartingWith(text, STARTS)).toBe(false));
