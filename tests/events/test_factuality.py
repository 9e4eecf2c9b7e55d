import pytest

STATUSES = {
    "actual": [
        ("She left the firm.", "left"),
        ("He not only paid the fine but apologised.", "paid"),
        ("They managed to escape through a window.", "escape"),
        ("The workers began digging a trench.", "digging"),
        ("She did not appeal, and she left the country.", "left"),
        ("He did not arrive until Monday.", "arrive"),
        ("The man who robbed the bank was not caught.", "robbed"),
        ("She would later win the prize.", "win"),
        ("The board did not discuss the explosion.", "explosion"),
        ("The firm rejected the offer.", "offer"),
        ("The mediator adjourned the talks.", "talks"),
        ("The court denied her request.", "request"),
        ("Nobody knew that the dam had cracked.", "cracked"),
        ("With no warning, he left.", "left"),
        ("He died before the war ended.", "ended"),
        ("He forgot that he had paid.", "paid"),
        ("She refused the offer.", "offer"),
        ("It is not surprising that he resigned.", "resigned"),
        ("She went on to win the prize.", "win"),
        ("She was the first woman to win the prize.", "win"),
        ("The crash may have occurred at nine.", "crash"),
        ("Twenty people were killed or injured.", "killed"),
        ("The storm damaged or destroyed 600 homes.", "damaged"),
        ("The mayor declined yesterday to confirm or deny the reports.", "declined"),
        ("Police said that he jumped or fell.", "said"),
        ("The sale fell through.", "fell"),
        ("The search was abandoned at dusk.", "search"),
        ("The talks collapsed.", "talks"),
        ("Please be advised that the Exchange has received a subpoena.", "received"),
        ("The bank advised that it had frozen the account.", "frozen"),
        ("He asked about the explosion.", "explosion"),
        ("She returned to find the door forced.", "find"),
        ("Thank you for your letter.", "Thank"),
        ("He admitted to taking the money.", "taking"),
        ("The panel agreed that he had lied.", "lied"),
        ("He died probably of cholera.", "died"),
        ("The team did not score, leaving the coach furious.", "leaving"),
        ("The index rose 12 points to close at 900.", "close"),
        ("They proceeded to win ten games.", "win"),
        ("The loan enabled her to buy the farm.", "buy"),
        ("The thieves used a ladder to enter the house.", "enter"),
        ("She was the only pupil to pass the exam.", "pass"),
        ("She was the first to arrive.", "arrive"),
        ("He became the youngest player to score in a final.", "score"),
        ("The plan announced in May was popular.", "announced"),
        ("He was to be hanged but escaped.", "escaped"),
        ("Three months after the 1 January 2024 crash, the wreck has been raised.", "raised"),
        ("The minister faced an inquiry.", "inquiry"),
    ],
    "negated": [
        ("The owner did not appeal.", "appeal"),
        ("The driver didn't stop.", "stop"),
        ("The panel never met.", "met"),
        ("Nobody repaired the sprinklers.", "repaired"),
        ("No one was injured.", "injured"),
        ("They made no payment.", "payment"),
        ("She did not call or write.", "write"),
        ("He left without paying the bill.", "paying"),
        ("The landlord refused to repair the roof.", "repair"),
        ("The firm failed to deliver the goods.", "deliver"),
        ("Guards prevented him from leaving the building.", "leaving"),
        ("The minister denied taking a bribe.", "taking"),
        ("The minister denied that she had lied.", "lied"),
        ("The organisers cancelled the meeting.", "meeting"),
        ("The crew could not restart the engine.", "restart"),
        ("The ship almost sank.", "sank"),
        ("The company has yet to respond.", "respond"),
        ("At no time did the defendant threaten her.", "threaten"),
        ("She no longer worked at the mill.", "worked"),
        ("He denied having met her.", "met"),
        ("He falsely claimed that he had repaid the loan.", "repaid"),
        ("It is false that she resigned.", "resigned"),
        ("The union called off the strike.", "strike"),
        ("The crew stopped the fire from spreading.", "spreading"),
        ("They decided against appealing.", "appealing"),
        ("She did not call, write or visit.", "write"),
        ("He declined surgery.", "surgery"),
        ("He denied the claim that he had stolen the money.", "stolen"),
        ("The firm disputes that it owed the money and that it missed the deadline.", "missed"),
        ("Instead of calling the police, he drove home.", "calling"),
        ("The operation never took place.", "operation"),
        ("The sale of the house fell through in May.", "sale"),
        ("The move came to nothing.", "move"),
        ("The takeover was abandoned in April.", "takeover"),
        ("The regulator blocked the merger.", "merger"),
        ("The expansion was shelved.", "expansion"),
        ("He was too shocked to speak.", "speak"),
        ("There was no sign of a struggle.", "struggle"),
        ("The scan showed no evidence of bleeding.", "bleeding"),
        ("The court rejected the allegation that she stole the money.", "stole"),
    ],
    "hypothetical": [
        ("He faces deportation.", "deportation"),
        ("The men should be freed and paid for their work.", "paid"),
        ("It was the only way to escape.", "escape"),
        ("He is close to signing a contract.", "signing"),
        ("He tried to persuade her to stay.", "stay"),
        ("He probably died of cholera.", "died"),
        ("The plant would have closed without the loan.", "closed"),
        ("The depot may reopen.", "reopen"),
        ("If the infection spreads, we will admit her.", "spreads"),
        ("If the infection spreads, we will admit her.", "admit"),
        ("Had the bank refused, the deal would have collapsed.", "refused"),
        ("The union threatened to strike.", "strike"),
        ("They tried to open the door.", "open"),
        ("She hopes to return to work.", "return"),
        ("Did the minister resign?", "resign"),
        ("There is no evidence that he signed the deed.", "signed"),
        ("It is not true that she resigned.", "resigned"),
        ("The jury acquitted him of murdering his wife.", "murdering"),
        ("It is possible that the valve leaked.", "leaked"),
        ("He was found not guilty of assaulting the officer.", "assaulting"),
        ("He appears to have fallen from the roof.", "fallen"),
        ("In case the pump fails, a spare is kept.", "fails"),
        ("It is unclear whether he signed the lease.", "signed"),
        ("The firm might sell the plant and dismiss its workers.", "dismiss"),
        ("He either jumped or fell from the window.", "jumped"),
        ("He either jumped or fell from the window.", "fell"),
        ("He jumped or was pushed from the bridge.", "pushed"),
        ("Either the valve leaked or the pipe burst.", "leaked"),
        ("She slipped, tripped or fainted.", "slipped"),
        ("The files were either lost or destroyed.", "lost"),
        ("Protesters marched, demanding the arrest of the mayor.", "arrest"),
        ("They demanded his resignation.", "resignation"),
        ("They called for the resignation of the mayor.", "resignation"),
        ("He was threatened with dismissal.", "dismissal"),
        ("Critics argue that the tax would hurt farmers.", "hurt"),
    ],
    "planned": [
        ("The board agreed that the meeting be adjourned.", "adjourned"),
        ("They agreed that he would pay.", "pay"),
        ("We look forward to meeting you.", "meeting"),
        ("A mediator will meet both sides.", "meet"),
        ("The sutures are to be removed next week.", "removed"),
        ("The owner plans to sell the vessel.", "sell"),
        ("The goods were to be delivered by sea.", "delivered"),
        ("Please sign the form and return it.", "return"),
        ("The parcel will not arrive until Friday.", "arrive"),
        ("The firm said it would close the plant.", "close"),
        ("The hearing is scheduled for 9 September 2031.", "hearing"),
        ("A mediation was arranged for 10 October 2022 but was cancelled.", "mediation"),
        ("The trial opens on 9 September 2031.", "opens"),
        ("They will inspect the site and publish a report.", "publish"),
    ],
}


@pytest.mark.parametrize(
    ("text", "word", "status"),
    [(*case, status) for status, cases in STATUSES.items() for case in cases],
)
def test_status(events_of, text, word, status):
    assert events_of(text, "2024-03-06")[word].status == status


@pytest.mark.parametrize(
    ("text", "word"),
    [("They opposed the merger.", "merger"), ("They objected to paying the fee.", "paying")],
)
def test_opposition_does_not_negate(events_of, text, word):
    assert events_of(text, "2024-03-06")[word].status != "negated"


@pytest.mark.parametrize(
    ("text", "word", "source"),
    [
        ("Police allege that he stole the car.", "stole", "Police"),
        ("The ship sank, the coastguard said.", "sank", "the coastguard"),
        ("According to a witness, the bus overturned.", "overturned", "a witness"),
        ("Prosecutors accused her of forging the will.", "forging", "Prosecutors"),
        ("He was accused of forging the will.", "forging", "an unnamed source"),
        ("He was arrested on suspicion of stealing the car.", "stealing", "an unnamed source"),
        ("The plaintiff submits that the bank misled him.", "misled", "The plaintiff"),
        ("Ohio was the first state to ban the drug.", "ban", None),
        ("Prices rose in a report released on Monday.", "released", None),
        ("The panel agreed that he had lied.", "lied", "The panel"),
        ("She allegedly burned the files.", "burned", "an unnamed source"),
        ("The minister denied taking a bribe.", "taking", "The minister"),
        ("Officials said the dam burst and flooded the town.", "flooded", "Officials"),
        ("Officials said the dam burst.", "said", None),
        ("The dam burst.", "burst", None),
        ("Per his wife, he had stopped taking his tablets.", "stopped", "his wife"),
        ("He collapsed in the garden, per the paramedics.", "collapsed", "the paramedics"),
        ("As per the police report, the van reversed.", "reversed", "the police report"),
        ("By his own account, he drank six pints.", "drank", "his own account"),
        ("The claimant's case is that he pushed her.", "pushed", "The claimant's case"),
        ("Her evidence was that he left at noon.", "left", "Her evidence"),
        ("She took two tablets per day.", "took", None),
        ("The launch went according to plan.", "went", None),
        ("In her case, the treatment worked.", "worked", None),
    ],
)
def test_source(events_of, text, word, source):
    assert events_of(text)[word].attributed_to == source


def test_negated_event_has_no_date(events_of):
    event = events_of("The owner did not appeal on 3 May 2020.")["appeal"]
    assert (event.polarity, event.when) == ("NEG", None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He said that the dam had burst.", ("SLINK", "said", "EVIDENTIAL", "burst")),
        ("They want to leave.", ("SLINK", "want", "MODAL", "leave")),
        ("The crew began loading the ship.", ("ALINK", "began", "INITIATES", "loading")),
        (
            "They predicted a further increase in prices.",
            ("MLINK", "further", "REPEATS", "increase"),
        ),
    ],
)
def test_subordination_aspect_and_modifier_links(loom, text, expected):
    document = loom(text)
    words = {mention.id: mention.text for mention in (*document.events, *document.signals)}
    assert expected in [
        (link.kind, words.get(link.source), link.relation, words.get(link.target))
        for link in document.links
    ]
