package related

import (
	"strings"
	"sync"
	"unicode"

	"github.com/kljensen/snowball/english"

	"github.com/winnow/winnow/internal/texts"
)

// domains is a set of areas of life. It shows that two subjects are far apart, which the lack of shared words cannot.
type domains uint16

const (
	software domains = 1 << iota
	business
	travel
	food
	arts
	nature
	health
	sport
	home
	learning

	// work is taken as one, since a fault in software leads on to customers and money, and back.
	work = software | business
)

// domainWords lists words that belong to one domain. A word that is missing can only cause doubt, which is safe.
// So outside work, it leaves out the words that programmers have borrowed, such as tree, cloud, cookie, canary and library.
func domainWords() map[domains]texts.WordList {
	return map[domains]texts.WordList{
		software: `code script program function class method variable test lint commit push pr merge rebase branch diff repo repository changelog
			readme doc documentation build ci compile refactor bug error fail failure crash coverage release deploy rollback review benchmark regression
			comment typo flag log warning dependency package api endpoint server database sql query schema migration config cache latency timeout
			monitor alert dashboard metric incident outage downtime postmortem runbook security feature app website file folder data
			python javascript typescript java golang rust bash regex docker kubernetes git linux css html json`,
		business: `customer client user team manager boss colleague stakeholder executive board vendor staff meeting ticket report summary recap
			timeline status update announcement apology complaint email message slide analogy metaphor lesson cause impact risk
			revenue cost money budget refund order delivery receipt account invoice payment charge fee credit compensation discount
			shipping tracking replacement return warranty policy legal contract supervisor agent`,
		travel: `travel trip vacation holiday itinerary sightseeing tourist hotel hostel flight airline airport plane luggage passport visa beach island
			museum temple cruise camping hike weather rain capital country city continent europe asia africa america australia
			france germany italy spain portugal greece japan china india brazil mexico canada egypt peru morocco thailand iceland
			paris london rome berlin madrid lisbon barcelona amsterdam vienna prague tokyo kyoto bangkok sydney
			england scotland norway sweden switzerland austria poland croatia turkey russia korea vietnam indonesia argentina chile kenya zealand
			venice florence athens istanbul dubai bali hawaii alps resort backpacking ferry souvenir honeymoon safari snow`,
		food: `recipe cook bake roast grill oven kitchen meal breakfast lunch dinner dessert restaurant bakery cuisine vegan vegetarian ingredient
			bread sourdough cake pancake pie pizza pasta lasagna risotto rice soup salad curry sauce steak chicken beef egg cheese chocolate
			fruit banana vegetable potato tomato mushroom coffee tea wine beer cocktail
			boil fry simmer knead dough flour sugar butter milk cream garlic onion spice herb lemon carrot bean tofu pork salmon shrimp
			noodle sushi ramen taco burger sandwich stew muffin brownie waffle smoothie snack barbecue picnic whisky`,
		arts: `poem poetry poet haiku sonnet limerick novel fiction fairy tale bedtime joke riddle song lyrics lullaby music guitar piano violin chord
			jazz opera album movie film cinema actor painting painter sculpture watercolor watercolour photography dance theatre shakespeare
			verse rhyme ballad novelist literature screenplay fable fantasy thriller villain dragon wizard pirate comedy cartoon anime manga
			singer melody drum ukulele orchestra symphony concert ballet portrait pottery knit crochet origami mozart beethoven picasso`,
		nature: `animal pet dog puppy cat kitten horse bird fish whale dolphin penguin elephant lion tiger wolf bee insect dinosaur
			garden plant flower orchid rose ocean sea river mountain volcano earthquake sky moon sun planet mars galaxy autumn climate
			rabbit hamster parrot owl eagle shark octopus turtle frog bear giraffe cow sheep butterfly mammal reptile species wildlife
			houseplant cactus lawn soil compost forest jungle desert glacier tide rainbow hurricane eclipse comet asteroid solar jupiter saturn universe`,
		health: `doctor dentist nurse medicine vaccine vitamin disease flu fever headache allergy blood knee muscle pregnancy insomnia
			diet calorie nutrition workout gym yoga meditation
			cough migraine diabetes cancer asthma cholesterol antibiotic surgery injury sprain ankle shoulder stomach lung skin tooth teeth
			anxiety therapist protein caffeine fitness cardio squat jog`,
		sport: `sport football soccer basketball baseball tennis golf cricket rugby hockey chess marathon triathlon olympics swim ski bicycle bike
			volleyball badminton surf skate karate poker athlete championship tournament league cup medal offside referee`,
		home: `wedding birthday anniversary christmas gift baby toddler daughter son sister brother mother father grandmother grandfather
			wife husband girlfriend boyfriend furniture sofa carpet bedroom bathroom faucet laundry stain mortgage apartment landlord car tire tyre
			mom mum dad grandma grandpa aunt uncle niece nephew teenager kid marriage divorce funeral halloween thanksgiving easter valentine
			curtain mattress fridge dishwasher toilet roof basement shirt dress shoe jacket haircut makeup pension retirement horoscope`,
		learning: `physics quantum relativity gravity chemistry molecule atom biology photosynthesis dna astronomy algebra calculus geometry theorem
			ancient medieval empire dynasty revolution century roman emperor king president philosophy religion mythology homework exam
			electron magnet acid oxygen hydrogen ethanol celsius fahrenheit bacteria evolution fossil equation triangle einstein newton darwin
			war battle napoleon viking pharaoh pyramid renaissance civilization democracy parliament inflation economics
			buddhism christianity islam stoicism plato aristotle socrates vocabulary pronunciation essay university`,
	}
}

var domainOfStem = sync.OnceValue(func() map[string]domains {
	stems := map[string]domains{}
	for domain, list := range domainWords() {
		for word := range strings.FieldsSeq(string(list)) {
			stems[stemOf(word)] |= domain
		}
	}
	return stems
})

func isEverydayWord(word string) bool { return domainOfStem()[stemOf(word)]&^work != 0 }

func isFunctionWord(word string) bool { return english.IsStopWord(word) }

var commonWords = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(string(vagueWords + " " + askingWords)) {
		words[word] = true
	}
	return words
})

func isCommon(word string) bool { return isFunctionWord(word) || commonWords()[word] }

// topicWords returns the words that can tell a subject. Scripts without spaces give pairs of characters.
func topicWords(text string) (words []string) {
	for term, kind := range texts.Terms(text) {
		if kind == texts.Pair || kind == texts.Whole && len(term) > 1 && !texts.IsDigit(term[0]) && !isCommon(term) {
			words = append(words, term)
		}
	}
	return words
}

// stemOf stems English, and cuts the ending off a long word of another alphabet.
func stemOf(word string) string {
	const longest = 6
	if !strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII }) {
		return english.Stem(word, false)
	}
	runes := []rune(word)
	return string(runes[:min(len(runes), longest)])
}
