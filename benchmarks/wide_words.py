"""Columns of made-up names, words and codes. As in real tables, a few are common and most rare."""

from functools import cache

import numpy as np
import polars as pl

_ONSETS = (
    "s m b c h r l d t p w g f k n v j st br ch sh gr tr cl th cr bl fr pr z fl wh sp dr y sc gl "
    "pl sl qu str kr sw ph sm sch kn"
)
_VOWELS = "a e o i u ea ou ie ai oo ee y au ei oa ia"
_CODAS = "n r l s t m ll ck d nd rt ng ss nt rd st ld x rn tt g p sh ff ch lt rk z mb nn"
_ENDINGS = "er son ton a ley o man y ez ford en i s ing ell wood ski ett ini ham berg ov ard field"


def pick(rng: np.random.Generator, choices: str | pl.Series, count: int, skew=1.0) -> pl.Series:
    """Draws by Zipf's law from a series, or from a text of choices between spaces or bars."""
    if isinstance(choices, str):
        choices = pl.Series(choices.split("|" if "|" in choices else None))
    weights = (np.arange(len(choices)) + 2.0 + len(choices) / 500) ** -skew
    return choices.gather(rng.choice(len(choices), count, p=weights / weights.sum()))


def sometimes(rng: np.random.Generator, share: float, then: pl.Series, otherwise="") -> pl.Series:
    otherwise = pl.Series([otherwise]) if isinstance(otherwise, str) else otherwise
    return then.zip_with(pl.Series(rng.random(len(then)) < share), otherwise)


def numbers(rng: np.random.Generator, low: int, high: int, count: int) -> pl.Series:
    return pl.Series(rng.integers(low, high, count)).cast(pl.String)


def capitals(rng: np.random.Generator, count: int) -> pl.Series:
    return pick(rng, " ".join("ABCDEFGHJKLMNPRSTUVWXYZ"), count, skew=0)


def typo(rng: np.random.Generator, texts: pl.Series) -> pl.Series:
    """One small letter in each text is dropped, doubled or replaced. Digits are never touched."""
    count, text = len(texts), pl.col("text")
    frame = pl.DataFrame(
        {
            "text": texts,
            "at": (rng.random(count) * texts.str.len_chars().to_numpy()).astype(int),
            "slip": pick(rng, "|$0$0|e|a|n|i|r|s|o|t", count),
        }
    )
    before, after = text.str.head("at"), text.str.slice("at")
    slipped = [
        pl.when(pl.col("slip") == slip).then(after.str.replace("[a-z]", slip.replace("$0", "${0}")))
        for slip in frame["slip"].unique().sort()
    ]
    return frame.select(before + pl.coalesce(slipped)).to_series()


@cache
def vocabulary(kind: str, size: int) -> pl.Series:
    """Distinct capitalised words that can be pronounced. Each kind has words of its own."""
    rng, count = np.random.default_rng(list(kind.encode())), size * 2

    def syllable() -> pl.Series:
        coda = sometimes(rng, 0.6, pick(rng, _CODAS, count))
        return pick(rng, _ONSETS, count, 0.8) + pick(rng, _VOWELS, count, 1.4) + coda

    ending = sometimes(rng, 0.7, pick(rng, _ENDINGS, count))
    words = syllable() + sometimes(rng, 0.65, syllable()) + ending
    words = words.filter(words.str.len_chars() > 3).unique(maintain_order=True)
    return words.head(size).str.to_titlecase()


def words(rng: np.random.Generator, kind: str, size: int, count: int) -> pl.Series:
    return pick(rng, vocabulary(kind, size), count)


def people(rng: np.random.Generator, count: int) -> pl.Series:
    return words(rng, "given", 5_000, count) + " " + words(rng, "family", 80_000, count)


def firms(rng: np.random.Generator, count: int) -> pl.Series:
    """Without a legal form, which does not tell one firm from another."""
    trades = (
        "Services Consulting Construction Properties Engineering Trading Logistics Media Foods "
        "Motors Design Systems Electrical Capital Dental Plumbing Roofing Textiles Farms Marine "
        "Energy Software Catering Joinery Printing Travel Security Plastics Brewing Optics Freight"
    )
    partner = sometimes(rng, 0.6, pick(rng, " | & ", count) + words(rng, "place", 30_000, count))
    return words(rng, "family", 80_000, count) + partner + " " + pick(rng, trades, count)


def addresses(rng: np.random.Generator, count: int) -> pl.Series:
    towns = vocabulary("town", 4_000)
    towns += " " + (pl.int_range(len(towns), eager=True) * 7919 % 89_000 + 10_000).cast(pl.String)
    house = pl.Series(np.exp(rng.uniform(0, 8.5, count)).astype(int)).cast(pl.String)
    side = sometimes(rng, 0.2, pick(rng, "North |South |East |West ", count, 0))
    kinds = "Street Road Avenue Drive Lane Court Place Boulevard Terrace Parkway"
    street = side + words(rng, "place", 30_000, count) + " " + pick(rng, kinds, count)
    flat = sometimes(
        rng, 0.2, pick(rng, ", Apartment |, Suite ", count) + numbers(rng, 1, 60, count)
    )
    return house + " " + street + flat + ", " + pick(rng, towns, count)


def codes(rng: np.random.Generator, count: int) -> pl.Series:
    return capitals(rng, count) + capitals(rng, count) + "-" + numbers(rng, 10_000, 100_000, count)


def titles(rng: np.random.Generator, count: int) -> pl.Series:
    """About 120 characters: brand, range, model, qualities, thing, size, colour and a boast."""
    qualities = (
        "Wireless|Portable|Stainless Steel|Heavy Duty|Waterproof|Adjustable|Rechargeable|Compact|"
        "Digital|Foldable|Ergonomic|Cordless|Smart|Non-Stick|Insulated|Magnetic|Bamboo|Leather|"
        "Ceramic|Outdoor|Professional|Slim|Quiet|Solar|Vintage|Reusable|Cotton|Wall-Mounted"
    )
    things = (
        "Headphones|Phone Case|Desk Lamp|Backpack|Water Bottle|Keyboard|Speaker|Frying Pan|Drill|"
        "Office Chair|Kettle|Monitor Stand|Yoga Mat|Blender|Tent|Router|Vacuum Cleaner|Air Fryer|"
        "Tripod|Bike Lock|Dog Bed|Shower Head|Knife Set|Power Bank|Hair Dryer|Tool Box|Doorbell"
    )
    boasts = (
        "with Carrying Case|for Home and Office|for Travel and Camping|with 2 Year Warranty|"
        "Easy to Clean|with Remote Control|for Men and Women|with Fast Charging|Gift Boxed"
    )
    colours = "Black|White|Grey|Silver|Navy Blue|Red|Green|Rose Gold|Beige|Orange|Walnut|Teal"
    model = capitals(rng, count) + capitals(rng, count) + numbers(rng, 100, 10_000, count)
    size = numbers(rng, 2, 99, count) + pick(rng, " cm| inch|W| oz|-Pack|V", count)
    name = words(rng, "brand", 8_000, count) + " " + words(rng, "range", 20_000, count)
    feature = " with " + words(rng, "feature", 10_000, count) + " Technology, "
    described = pick(rng, qualities, count) + " " + pick(rng, qualities, count, 0.3) + " "
    variant = size + ", " + pick(rng, colours, count) + " - " + pick(rng, boasts, count)
    return name + " " + model + " " + described + pick(rng, things, count, 0.5) + feature + variant


def chinese_people(rng: np.random.Generator, count: int) -> pl.Series:
    families = (
        "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏"
        "吕丁任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫雷龙黎史陶贺毛段郝顾龚邵万"
    )
    second = sometimes(rng, 0.9, _characters(rng, count))
    return pick(rng, " ".join(families), count) + _characters(rng, count) + second


def chinese_firms(rng: np.random.Generator, count: int) -> pl.Series:
    cities = (
        "上海 北京 深圳 广州 杭州 成都 苏州 南京 武汉 重庆 天津 西安 青岛 宁波 长沙 厦门 合肥 昆明"
    )
    trades = "科技 贸易 实业 电子 建筑工程 文化传媒 物流 餐饮管理 机械 食品 咨询 服饰 医药 新材料"
    name = _characters(rng, count) + _characters(rng, count) + _characters(rng, count)
    return pick(rng, cities, count) + name + pick(rng, trades, count) + "有限公司"


def _characters(rng: np.random.Generator, count: int) -> pl.Series:
    given = (
        "华文明伟国建玉小志英丽海平红晓春永军芳德林秀金云东兰荣梅俊成光新强雪家福庆宇子美佳辉敏杰立"
        "艳天峰生祥燕凤庭婷慧忠学兴勇静龙宏飞清亚鹏振波玲嘉瑞思涛安洪民宝娟斌丹萍超月莉世欣刚秋泽浩"
        "雨琴鑫正长桂良青元山博爱淑贵松利康凯健阳霞源颖珍亮晨怡锋宁义智昌彬君胜倩磊洁琳达远琪轩涵恒"
        "盛泰隆丰顺通信和鸿源润腾创锦辰瑶璐萱诗梦若彤航铭睿哲豪毅坤栋楠柏森岩川洋澜冰露虹曦旭昊晖朗"
    )
    return pick(rng, " ".join(dict.fromkeys(given)), count, 0.6)
