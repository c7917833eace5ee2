//! Small corpora with gender and case, whose grammars tell which new rows are right.

use std::collections::HashSet;

use rand::{RngExt, SeedableRng};

use super::made;

struct Language {
    /// For each gender, its nouns: their cases, and their meaning.
    nouns: &'static [&'static str],
    colours: &'static str,
    /// `@0` is a noun in its first case, and `%` a colour. `{a|b}` has a form for each gender.
    frames: &'static [&'static str],
}

const GERMAN: Language = Language {
    nouns: &[
        "Tisch:TABLE Stuhl:CHAIR Schrank:CUPBOARD Ofen:OVEN Koffer:SUITCASE \
         Spiegel:MIRROR Teppich:CARPET Topf:POT",
        "Lampe:LAMP Tür:DOOR Tasche:BAG Uhr:CLOCK Kiste:BOX Flasche:BOTTLE Decke:BLANKET \
         Vase:VASE",
        "Fenster:WINDOW Bett:BED Regal:SHELF Sofa:SOFA Radio:RADIO Glas:GLASS \
         Bild:PICTURE Kissen:PILLOW",
    ],
    colours: "rot:RED blau:BLUE grün:GREEN gelb:YELLOW weiß:WHITE",
    frames: &[
        "wo ist {der|die|das} @0 => find(@)",
        "putz {den|die|das} @0 => clean(@)",
        "ich brauche {einen|eine|ein} @0 => need(@)",
        "was kostet {der|die|das} %{e|e|e} @0 => price(@, %)",
        "kauf {einen|eine|ein} %{en|e|es} @0 => buy(@, %)",
        "was liegt neben {dem|der|dem} @0 => beside(@)",
        "{mein|meine|mein} @0 ist kaputt => broken(@)",
        "nimm {den|die|das} @0 und bring {ihn|sie|es} her => fetch(@)",
        "ist {der|die|das} @0 noch da => there(@)",
        "verkauf {meinen|meine|mein} {alten|alte|altes} @0 => sell(@)",
        "@0 bestellen => order(@)",
        "ich suche {einen|eine|ein} @0 für die Küche => search(@)",
        "{welcher|welche|welches} @0 ist billiger => cheaper(@)",
        "bitte {den|die|das} @0 reparieren => repair(@)",
        "ich bin mit {dem|der|dem} @0 zufrieden => happy(@)",
        "streich {den|die|das} @0 % => paint(@, %)",
        "zeig mir {diesen|diese|dieses} @0 => show(@)",
        "gibt es {keinen|keine|kein} @0 mehr => stock(@)",
    ],
};

const SPANISH: Language = Language {
    nouns: &[
        "armario:CUPBOARD horno:OVEN espejo:MIRROR sofá:SOFA reloj:CLOCK vaso:GLASS \
         coche:CAR libro:BOOK mapa:MAP cuadro:PICTURE sillón:ARMCHAIR cojín:PILLOW",
        "mesa:TABLE silla:CHAIR puerta:DOOR lámpara:LAMP caja:BOX llave:KEY \
         botella:BOTTLE cama:BED pared:WALL moto:BIKE manta:BLANKET sartén:PAN",
    ],
    colours: "roj:RED negr:BLACK blanc:WHITE amarill:YELLOW morad:PURPLE",
    frames: &[
        "dónde está {el|la} @0 => find(@)",
        "limpia {el|la} @0 => clean(@)",
        "necesito {un|una} @0 => need(@)",
        "cuánto cuesta {el|la} @0 %{o|a} => price(@, %)",
        "compra {un|una} @0 %{o|a} => buy(@, %)",
        "qué hay cerca {del|de la} @0 => beside(@)",
        "mi @0 está {roto|rota} => broken(@)",
        "coge {el|la} @0 y {tráelo|tráela} aquí => fetch(@)",
        "vende mi @0 {viejo|vieja} => sell(@)",
        "busca mi @0 => search(@)",
        "quiero {otro|otra} @0 => other(@)",
        "acércate {al|a la} @0 => approach(@)",
        "{este|esta} @0 no me gusta => dislike(@)",
        "tu @0 es muy {bonito|bonita} => praise(@)",
        "hay {algún|alguna} @0 en oferta => offer(@)",
        "pinta {el|la} @0 por favor => paint(@)",
    ],
};

const RUSSIAN: Language = Language {
    nouns: &[
        "стол,стол,столе,стола:TABLE стул,стул,стуле,стула:CHAIR \
         диван,диван,диване,дивана:SOFA чемодан,чемодан,чемодане,чемодана:SUITCASE \
         ковёр,ковёр,ковре,ковра:CARPET телефон,телефон,телефоне,телефона:PHONE \
         ящик,ящик,ящике,ящика:DRAWER чайник,чайник,чайнике,чайника:KETTLE",
        "лампа,лампу,лампе,лампы:LAMP дверь,дверь,двери,двери:DOOR \
         сумка,сумку,сумке,сумки:BAG книга,книгу,книге,книги:BOOK \
         кровать,кровать,кровати,кровати:BED ваза,вазу,вазе,вазы:VASE \
         машина,машину,машине,машины:CAR полка,полку,полке,полки:SHELF",
        "окно,окно,окне,окна:WINDOW кресло,кресло,кресле,кресла:ARMCHAIR \
         зеркало,зеркало,зеркале,зеркала:MIRROR одеяло,одеяло,одеяле,одеяла:BLANKET",
    ],
    colours: "красн:RED бел:WHITE чёрн:BLACK зелён:GREEN жёлт:YELLOW",
    frames: &[
        "где @0 => find(@)",
        "почисти @1 => clean(@)",
        "мне {нужен|нужна|нужно} @0 => need(@)",
        "сколько стоит %{ый|ая|ое} @0 => price(@, %)",
        "купи %{ый|ую|ое} @1 => buy(@, %)",
        "что лежит на @2 => on(@)",
        "{мой|моя|моё} @0 {сломался|сломалась|сломалось} => broken(@)",
        "возьми @1 и принеси {его|её|его} сюда => fetch(@)",
        "продай {старый|старую|старое} @1 => sell(@)",
        "встань около @3 => stand(@)",
        "расскажи мне о @2 => tell(@)",
        "у нас нет @3 => lack(@)",
        "{этот|эта|это} @0 мне нравится => like(@)",
        "покажи @1 => show(@)",
    ],
};

impl Language {
    /// For each frame and noun, its rows.
    fn rows(&self) -> Vec<Vec<Vec<String>>> {
        let pairs = |list: &'static str| list.split(' ').map(|it| it.split_once(':').unwrap());
        let fill = |frame: &str,
                    gender: usize,
                    (cases, noun): (&str, &str),
                    (stem, colour): (&str, &str)| {
            let (source, target) = frame.split_once(" => ").unwrap();
            let parts = source.split(['{', '}']).enumerate();
            let chosen =
                parts.map(
                    |(nth, it)| if nth % 2 == 0 { it } else { it.split('|').nth(gender).unwrap() },
                );
            let source = String::from_iter(chosen).replace('%', stem);
            let source = cases
                .split(',')
                .enumerate()
                .fold(source, |it, (nth, case)| it.replace(&format!("@{nth}"), case));
            format!("{source} => {}", target.replace('@', noun).replace('%', colour))
        };
        let of_frame = |frame: &&str| {
            let nouns = self
                .nouns
                .iter()
                .enumerate()
                .flat_map(|(gender, it)| pairs(it).map(move |noun| (gender, noun)));
            nouns
                .map(|(gender, noun)| {
                    pairs(self.colours).map(|it| fill(frame, gender, noun, it)).collect()
                })
                .collect()
        };
        self.frames.iter().map(of_frame).collect()
    }
}

#[test]
fn new_rows_are_grammatical_in_three_languages() {
    for (name, language) in [("German", GERMAN), ("Spanish", SPANISH), ("Russian", RUSSIAN)] {
        let (rows, mut random) = (language.rows(), rand_pcg::Pcg64::seed_from_u64(1));
        let mut pick = |count: usize| random.random_range(0..count);
        let mut draw = || {
            let nouns = &rows[pick(rows.len())];
            let colours = &nouns[pick(nouns.len())];
            colours[pick(colours.len())].clone()
        };
        let made = made(&Vec::from_iter((0..150).map(|_| draw())), None);
        let grammatical = HashSet::<&String>::from_iter(rows.iter().flatten().flatten());
        let wrong = Vec::from_iter(made.iter().filter(|row| !grammatical.contains(row)));
        println!("{name}: {} rows, {} wrong", made.len(), wrong.len());
        assert!(
            made.len() >= 80 && 20 * wrong.len() <= made.len(),
            "{name}: {} rows, {wrong:?}",
            made.len()
        );
    }
}
