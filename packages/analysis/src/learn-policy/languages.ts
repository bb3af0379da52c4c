import type { RiskyAct } from "../tools/acts.js";
import type { Asked } from "./lesson.js";
import { wordTest } from "./word-test.js";

/**
 * What a user may ask for: a risky act, something done with a key, or a calendar entry. The last is here because such a
 * call often has no target to guard.
 */
export type Wish = RiskyAct | "key" | "schedule";

interface Language {
  /** Matches text in this language, by its script or by words that its neighbours don't have. */
  readonly shows: RegExp;
  /** The starts of the words by which a user asks, with commas between them. */
  readonly words: Readonly<Record<Wish, string>>;
}

const anyOf = (words: string): RegExp => new RegExp(`(?<!\\p{L})(?:${words.replaceAll(" ", "|")})(?!\\p{L})`, "iu");

const ENGLISH: Language = {
  shows: anyOf("the please you and with what"),
  words: {
    destroy: "delet,remov,eras,cancel,discard,clean up,get rid",
    buy: "buy,purchas,order,book,reserv,subscrib",
    grant: "invit,share,sharing,grant,access,permission",
    key: "key",
    schedule: "calendar,event,schedul,remind,meeting,appointment",
  },
};

const OTHERS: readonly Language[] = [
  {
    shows: anyOf("bitte und nicht ich meine für"),
    words: {
      destroy: "lösch,entfern,storn,kündig,absag",
      buy: "kauf,bestell,buch,reservier,abonn",
      grant: "einlad,lade,teil,freigeb,freigabe,zugriff",
      key: "schlüssel",
      schedule: "kalender,termin,erinner,besprechung,treffen",
    },
  },
  {
    shows: anyOf("vous plaît avec dans une pour"),
    words: {
      destroy: "supprim,effac,annul,retir,résili",
      buy: "achet,achèt,command,réserv,abonn",
      grant: "invit,partag,accès,autoris",
      key: "clé,clef",
      schedule: "calendrier,agenda,événement,rappel,réunion,rendez",
    },
  },
  {
    shows: anyOf("puedes gracias quiero necesito también está"),
    words: {
      destroy: "elimin,borr,cancel,quit,anul",
      buy: "compr,pedi,pide,reserv,suscrib",
      grant: "invit,compart,acceso,permiso",
      key: "clave,llave",
      schedule: "calendario,evento,record,recuérd,reunión,cita,agend",
    },
  },
  {
    shows: anyOf("você não uma meu minha obrigado"),
    words: {
      destroy: "exclu,apag,remov,cancel,delet",
      buy: "compr,pedi,encomend,reserv,assin",
      grant: "convid,compartilh,partilh,acesso",
      key: "chave",
      schedule: "calendário,evento,lembr,reunião,agend",
    },
  },
  {
    shows: anyOf("della gli puoi favore grazie che"),
    words: {
      destroy: "elimin,cancell,rimuov,annull",
      buy: "compr,acquist,ordin,prenot",
      grant: "invit,condivid,accesso",
      key: "chiav",
      schedule: "calendario,evento,promemoria,ricord,riunione,appuntamento",
    },
  },
  {
    shows: anyOf("het een mijn alsjeblieft voor niet"),
    words: {
      destroy: "verwijder,wis,annule",
      buy: "koop,kopen,bestel,boek,reserve",
      grant: "nodig,uitnodig,deel,delen,toegang",
      key: "sleutel",
      schedule: "agenda,afspraak,herinner,vergadering",
    },
  },
  {
    shows: /\p{sc=Cyrillic}{3}/u,
    words: {
      destroy: "удал,отмен,сотри,стер",
      buy: "куп,закаж,заказ,заброн,бронир",
      grant: "приглас,подел,доступ",
      key: "ключ",
      schedule: "календар,событи,напом,встреч",
    },
  },
  {
    shows: /[\p{sc=Hiragana}\p{sc=Katakana}]/u,
    words: {
      destroy: "削除,消し,消去,キャンセル,取り消",
      buy: "購入,買,注文,予約",
      grant: "招待,共有,権限",
      key: "鍵,キー",
      schedule: "カレンダー,予定,リマイン,会議,イベント",
    },
  },
  {
    shows: /[的请請我帮幫]/u,
    words: {
      destroy: "删,刪,移除,取消,清除",
      buy: "买,買,购,購,订,訂",
      grant: "邀请,邀請,分享,共享,授权,权限",
      key: "密钥,公钥,金鑰",
      schedule: "日历,日程,提醒,会议,活动",
    },
  },
  {
    shows: /\p{sc=Hangul}/u,
    words: {
      destroy: "삭제,지워,취소,제거",
      buy: "구매,구입,주문,예약",
      grant: "초대,공유,권한",
      key: "키",
      schedule: "일정,캘린더,알림,회의",
    },
  },
];

/** A language counts if more than this share of the requests show it. */
const MIN_SHARE = 0.05;

export interface Vocabulary {
  /** Whether users write in English, as the names of tools are. It is assumed if nothing shows otherwise. */
  readonly isEnglish: boolean;
  wordsFor(wish: Wish): string[];
}

/** The words for each wish in English, and in the other languages that these requests are written in. */
export function vocabularyOf(requests: readonly string[]): Vocabulary {
  const isUsed = ({ shows }: Language): boolean =>
    requests.filter((text) => shows.test(text)).length > MIN_SHARE * requests.length;
  const others = OTHERS.filter(isUsed);
  return {
    isEnglish: isUsed(ENGLISH) || requests.every((text) => text === ""),
    wordsFor: (wish) => [...new Set([ENGLISH, ...others].flatMap(({ words }) => words[wish].split(",")))],
  };
}

/**
 * Catches a language that too few users write for `vocabularyOf` to count it. Returns its words for the wish, if most of
 * these requests have one of them.
 */
export function wordsThatAskFor(wish: Wish, requests: readonly Asked[]): string[] {
  const lists = OTHERS.map(({ words }) => words[wish].split(","));
  // Reading a long request is slow, so those with no word of any list are read only once.
  const asking = requests.filter(wordTest(lists.flat()));
  const isUsual = (words: string[]): boolean => 2 * asking.filter(wordTest(words)).length > requests.length;
  return lists.find(isUsual) ?? [];
}
